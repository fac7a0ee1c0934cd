#include "jit/model/target.h"

static const struct target targets[] = {
    {"linux-x64", "linux", "x64", "unix", ARCH_X64},
    {"linux-arm64", "linux", "arm64", "universal", ARCH_ARM64},
    {"linux-arm", "linux", "arm", "universal", ARCH_ARM},
    {"windows-x64", "windows", "x64", "win", ARCH_X64},
    {"windows-arm64", "windows", "arm64", "universal", ARCH_ARM64},
    {"windows-x86", "windows", "x86", "win", ARCH_X86},
    {"osx-x64", "osx", "x64", "unix", ARCH_X64},
    {"osx-arm64", "osx", "arm64", "universal", ARCH_ARM64},
};

const struct target *target_find(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (g_str_equal(targets[i].name, name))
            return &targets[i];

    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        g_string_append_printf(known, "%s%s", i ? ", " : "", targets[i].name);
    error_input(error, "there is no target '%s'; choose from %s", name, known->str);
    return NULL;
}

const struct target *target_host(void)
{
#ifdef __aarch64__
    return target_find("linux-arm64", ERROR_NOT_NEEDED);
#else
    return target_find("linux-x64", ERROR_NOT_NEEDED);
#endif
}

char *target_jit_name(const struct target *target)
{
    return g_strdup_printf("libclrjit_%s_%s_%s.so", target->jit_kind, target->arch_name,
                           target_host()->arch_name);
}
