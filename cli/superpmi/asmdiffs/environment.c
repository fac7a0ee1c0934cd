#include "cli/superpmi/asmdiffs/environment.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/files.h"
#include "coordinator/planning/settings.h"
#include "jit/engines/superpmi/superpmi.h"
#include "jit/model/binary.h"

/* The name of the option that a variable stands for, or NULL. A name all in capitals, such as that
 * of DOTNET_ROOT, is for the dotnet host. */
static const char *option_name(const char *variable)
{
    if (!g_str_has_prefix(variable, "DOTNET_") && !g_str_has_prefix(variable, "COMPlus_"))
        return NULL;
    const char *name = strchr(variable, '_') + 1;
    g_autofree char *preferred = g_strconcat("DOTNET_", name, NULL);
    const char *value = g_getenv(preferred);
    bool is_overridden = !g_str_equal(variable, preferred) && value && *value;
    return *g_getenv(variable) && !is_overridden && strpbrk(name, G_CSET_a_2_z) ? name : NULL;
}

static void take_variable(const char *variable, const struct text jits[SIDE_COUNT],
                          GStrvBuilder *const options[SIDE_COUNT])
{
    const char *name = option_name(variable);
    if (!name)
        return;
    if (superpmi_forces(name) || settings_is_reserved(name)) {
        fprintf(stderr, "Warning: ignoring %s, since jitfarm controls that option.\n", variable);
        return;
    }
    g_autofree char *option = g_strconcat(name, "=", g_getenv(variable), NULL);
    bool is_taken = false;
    FOR_EACH_SIDE (side) {
        if (binary_jit_has_option(jits[side], name, false)) {
            g_strv_builder_add(options[side], option);
            is_taken = true;
        }
    }
    if (is_taken)
        fprintf(stderr, "JIT option from the environment: %s\n", option);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

bool environment_options(char *const jit_paths[SIDE_COUNT], GStrv options[SIDE_COUNT],
                         GError **error)
{
    struct text jits[SIDE_COUNT];
    g_autoptr(GMappedFile) base = files_map(jit_paths[SIDE_BASE], &jits[SIDE_BASE], error);
    g_autoptr(GMappedFile) diff =
        base ? files_map(jit_paths[SIDE_DIFF], &jits[SIDE_DIFF], error) : NULL;
    if (!diff)
        return error_blame_input(error);

    /* Sorted, so that the cache key does not depend on the order in which they were set. */
    g_auto(GStrv) variables = g_listenv();
    qsort(variables, g_strv_length(variables), sizeof *variables, by_name);
    GStrvBuilder *const builders[SIDE_COUNT] = {g_strv_builder_new(), g_strv_builder_new()};
    for (GStrv variable = variables; *variable; variable++)
        take_variable(*variable, jits, builders);
    FOR_EACH_SIDE (side) {
        options[side] = g_strv_builder_end(builders[side]);
        g_strv_builder_unref(builders[side]);
    }
    return true;
}
