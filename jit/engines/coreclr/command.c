#include "jit/engines/coreclr/command.h"

#include "jit/engines/coreclr/runtime.h"

/* Otherwise the framework asks a cross JIT for this machine's instructions, and it crashes. */
#define WITHOUT_VECTORS "EnableHWIntrinsic=0"
/* .NET 10 renamed the first of these to the second. */
#define WITHOUT_AVX512 "EnableAVX512F=0 EnableAVX512=0 EnableAVX10v1=0"

char *host_command_limit_instructions(const char *level, struct text jit G_GNUC_UNUSED)
{
    if (g_str_equal(level, "x86-64-v2"))
        return g_strdup("EnableAVX=0");
    return g_strdup(g_str_equal(level, "x86-64-v3") ? WITHOUT_AVX512 : "");
}

static void add_each(GStrvBuilder *argv, const char *flag, GStrv values)
{
    for (; *values; values++)
        g_strv_builder_add_many(argv, flag, *values, NULL);
}

GStrv host_command_argv(const struct host_command *command)
{
    const struct toolchain *first = command->toolchains[0];
    bool is_cross = first->target != target_host();
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_autofree char *release = g_strdup_printf("%u", command->release);
    g_strv_builder_add_many(argv, command->host, "--runtime", command->runtime, "--release",
                            release, NULL);
    for (unsigned i = 0; i < SIDE_COUNT && command->toolchains[i]; i++) {
        g_strv_builder_add_many(argv, "--jit", command->jits[i], NULL);
        add_each(argv, "--option", command->toolchains[i]->options);
        add_each(argv, "--option", command->toolchains[i]->forced_options);
        if (is_cross)
            g_strv_builder_add_many(argv, "--option", WITHOUT_VECTORS, NULL);
    }
    if (command->order)
        g_strv_builder_add_many(argv, "--order", command->order, NULL);
    if (is_cross) {
        g_autofree char *host_jit = g_build_filename(command->runtime, RUNTIME_JIT, NULL);
        g_strv_builder_add_many(argv, "--host-jit", host_jit, "--setting", WITHOUT_VECTORS, NULL);
    }
    g_auto(GStrv) limits =
        g_strsplit(first->instruction_set ? first->instruction_set : "", " ", -1);
    add_each(argv, "--setting", limits);
    add_each(argv, "--setting", first->options);
    if (command->listed)
        g_strv_builder_add_many(argv, "--list", command->listed, NULL);
    if (command->records)
        g_strv_builder_add_many(argv, "--records", command->records, NULL);
    g_strv_builder_addv(argv, (const char **)command->words);
    return g_strv_builder_end(argv);
}
