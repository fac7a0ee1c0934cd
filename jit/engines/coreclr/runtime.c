#include "jit/engines/coreclr/runtime.h"

#include <errno.h>
#include <unistd.h>

#include "base/files.h"
#include "jit/engines/common/assembly_tables.h"
#include "jit/engines/common/references.h"
#include "jit/model/binary.h"

#define CROSS_JIT_PREFIX "libclrjit_"

bool runtime_has_file(const char *program G_GNUC_UNUSED, const char *name)
{
    /* A Core_Root also holds other JITs and tools, which would only retire cached results. */
    if (g_str_has_prefix(name, CROSS_JIT_PREFIX) || g_str_has_prefix(name, "libsuperpmi") ||
        g_str_has_prefix(name, "libjitinterface"))
        return false;
    return g_str_has_suffix(name, ".dll") ||
           (g_str_has_prefix(name, "lib") && g_str_has_suffix(name, ".so"));
}

static bool link_files(const char *from, const char *prefix, const char *folder, GError **error)
{
    g_auto(GStrv) names = files_list(from, error);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *source = g_build_filename(from, *name, NULL);
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (g_str_has_prefix(*name, prefix) && link(source, path) != 0 && errno != EEXIST)
            return error_errno(error, "cannot make %s", path);
    }
    return names != NULL;
}

char *runtime_of_release(const struct release *release, GError **error)
{
    /* The framework is in runtimes/PLATFORM/lib/netN. */
    g_autofree char *libraries = g_path_get_dirname(release->framework);
    g_autofree char *platform = g_path_get_dirname(libraries);
    g_autofree char *native = g_build_filename(platform, "native", NULL);
    g_autofree char *folder = g_build_filename(platform, "whole", NULL);
    return files_make_folder(folder, 0777, error) &&
                   link_files(release->framework, "", folder, error) &&
                   link_files(native, "", folder, error) &&
                   link_files(release->tools, CROSS_JIT_PREFIX, folder, error)
               ? g_steal_pointer(&folder)
               : NULL;
}

unsigned runtime_release_in(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, CORE_LIBRARY_FILE, NULL);
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, ERROR_NOT_NEEDED);
    struct assembly_tables tables;
    return file && assembly_tables_read(&tables, content)
               ? assembly_tables_number(&tables, ASSEMBLY_MAJOR_VERSION, 1)
               : 0;
}

bool runtime_check_target(const struct target *target, GError **error)
{
    bool is_64_bit = target->arch == ARCH_X64 || target->arch == ARCH_ARM64;
    return (is_64_bit && g_str_equal(target->os, target_host()->os)) ||
           error_input(error,
                       "--workload and --pmi compile for linux-x64 and linux-arm64, not for %s",
                       target->name);
}

bool runtime_is_checked(struct text library)
{
    return text_find(library, "m_theUnwindBlock == NULL") != NULL;
}

bool runtime_has_option(struct text library, const char *option)
{
    g_autofree char *name = g_strndup(option, strcspn(option, "="));
    return binary_jit_has_option(library, name, false);
}
