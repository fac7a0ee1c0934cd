#include "coordinator/planning/toolchains.h"

#include "base/files.h"
#include "coordinator/planning/locate.h"
#include "coordinator/planning/settings.h"
#include "jit/engines/superpmi/superpmi.h"
#include "jit/model/binary.h"

/* Whether a file beside the engine is part of it. Other JITs stay out, so that rebuilding one
 * target's leaves the rest cached. */
static bool is_engine_file(const struct toolchain *toolchain, const char *name)
{
    if (toolchain->engine == ENGINE_SUPERPMI)
        return g_str_equal(name, SUPERPMI_DISASSEMBLER);
    if (g_str_has_prefix(name, "libjitinterface"))
        return true;
    bool is_managed = g_str_has_suffix(toolchain->program, ".dll");
    return is_managed && (g_str_has_suffix(name, ".dll") || g_str_has_suffix(name, ".json"));
}

static bool add_engine_files(const struct planning *planning, struct plan_toolchain *planned,
                             struct tree *tools, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(planned->program_path);
    g_auto(GStrv) names = files_list(folder, error);
    if (!names)
        return error_blame_input(error);
    for (GStrv name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        bool wanted = g_str_equal(*name, planned->toolchain.program) ||
                      (is_engine_file(&planned->toolchain, *name) && files_is_plain(path));
        if (wanted && !tree_add_file(tools, *name, path, planning->blobs, NULL, error))
            return false;
    }
    return true;
}

static bool has_option(const char *name, const void *jit)
{
    return binary_jit_has_option(*(const struct text *)jit, name, false);
}

static bool force_options(struct plan_toolchain *planned, GError **error)
{
    if (planned->toolchain.engine != ENGINE_SUPERPMI)
        return true;
    struct text jit;
    g_autoptr(GMappedFile) file = files_map(planned->jit_path, &jit, error);
    if (file)
        planned->toolchain.forced_options =
            superpmi_forced_options(planned->toolchain.options, has_option, &jit);
    return file != NULL;
}

static bool fill(const struct planning *planning, struct plan_toolchain *planned, GError **error)
{
    if (!locate_toolchain(planning, planned, error) ||
        !settings_add_options(planning, planned, error) || !force_options(planned, error))
        return false;
    struct toolchain *toolchain = &planned->toolchain;
    toolchain->program = g_path_get_basename(planned->program_path);
    toolchain->jit = g_path_get_basename(planned->jit_path);

    struct tree *tools = tree_new();
    bool stored = settings_add_arguments(planning, planned, tools, error) &&
                  add_engine_files(planning, planned, tools, error) &&
                  tree_add_file(tools, toolchain->jit, planned->jit_path, planning->blobs,
                                &planned->jit_digest, error) &&
                  tree_store(tools, planning->blobs, &toolchain->tools, error);
    tree_free(tools);
    return stored;
}

static bool same_strings(GStrv left, GStrv right)
{
    return g_strv_equal((const char *const *)left, (const char *const *)right);
}

static void warn_if_alike(struct plan *plan, const unsigned indexes[SIDE_COUNT])
{
    const struct plan_toolchain *base = plan->toolchains->pdata[indexes[SIDE_BASE]];
    const struct plan_toolchain *diff = plan->toolchains->pdata[indexes[SIDE_DIFF]];
    if (digest_equal(&base->jit_digest, &diff->jit_digest) &&
        same_strings(base->toolchain.options, diff->toolchain.options) &&
        same_strings(base->toolchain.arguments, diff->toolchain.arguments))
        plan_add_notice(plan, NOTICE_WARNING,
                        "For %s, base and diff are the same JIT with the same options.",
                        base->toolchain.target->name);
}

static const struct plan_toolchain *find_diff(const struct plan *plan, enum engine engine,
                                              const struct target *target)
{
    for (unsigned i = 0; plan && i < plan->toolchains->len; i++) {
        const struct plan_toolchain *planned = plan->toolchains->pdata[i];
        if (planned->side == SIDE_DIFF && planned->toolchain.engine == engine &&
            planned->toolchain.target == target)
            return planned;
    }
    return NULL;
}

struct plan_toolchain *toolchains_add(struct planning *planning, enum side side, enum engine engine,
                                      const struct target *target, GError **error)
{
    const struct plan_toolchain *earlier =
        side == SIDE_BASE ? find_diff(planning->request->base_from, engine, target) : NULL;
    struct plan_toolchain *planned =
        earlier ? plan_copy_toolchain(planning->plan, earlier) : plan_add_toolchain(planning->plan);
    planned->side = side;
    planned->toolchain.engine = engine;
    planned->toolchain.target = target;
    return earlier || fill(planning, planned, error) ? planned : NULL;
}

bool toolchains_get(struct planning *planning, enum engine engine, const struct target *target,
                    unsigned indexes[SIDE_COUNT], GError **error)
{
    struct plan *plan = planning->plan;
    bool is_comparing = planning->request->comparing != COMPARE_NOTHING;
    for (unsigned i = 0; i < plan->toolchains->len; i += SIDE_COUNT) {
        const struct plan_toolchain *base = plan->toolchains->pdata[i];
        if (base->toolchain.engine == engine && base->toolchain.target == target) {
            FOR_EACH_SIDE (side)
                indexes[side] = i + side;
            return true;
        }
    }
    FOR_EACH_SIDE (side) {
        indexes[side] = plan->toolchains->len;
        if (!toolchains_add(planning, side, engine, target, error)) {
            if (is_comparing)
                g_prefix_error(error, "the %s side: ", side_name(side));
            return false;
        }
    }
    if (is_comparing)
        warn_if_alike(plan, indexes);
    return true;
}
