#include "coordinator/planning/toolchains.h"

#include "base/files.h"
#include "coordinator/planning/locate.h"
#include "coordinator/planning/settings.h"
#include "jit/model/instruction_set.h"

static bool add_file(const struct planning *planning, struct tree *tools, const char *name,
                     const char *path, struct digest *digest, GError **error)
{
    if (!planning_store_file(planning, path, digest, error))
        return false;
    tree_set(tools, name, digest);
    return true;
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
                      (planned->toolchain.engine->is_tool_file(planned->toolchain.program, *name) &&
                       files_is_plain(path));
        if (wanted && !add_file(planning, tools, *name, path, &(struct digest){0}, error))
            return false;
    }
    return true;
}

static bool force_options(struct plan_toolchain *planned, GError **error)
{
    if (!planned->toolchain.engine->forced_options)
        return true;
    struct text jit;
    g_autoptr(GMappedFile) file = files_map(planned->jit_path, &jit, error);
    if (file)
        planned->toolchain.forced_options =
            planned->toolchain.engine->forced_options(planned->toolchain.options, jit);
    return file != NULL;
}

static bool choose_instruction_set(const struct planning *planning, struct plan_toolchain *planned,
                                   GError **error)
{
    struct toolchain *toolchain = &planned->toolchain;
    const struct engine *engine = toolchain->engine;
    const char *level = instruction_set_for(planning->request->instruction_sets, toolchain->target);
    if (!level)
        return true;
    if (!engine->spell_instruction_set)
        return error_input(error,
                           "leave out --instruction-set: %s has the instruction set that its "
                           "collection was recorded with",
                           engine->name);
    struct text jit;
    g_autoptr(GMappedFile) file = files_map(planned->jit_path, &jit, error);
    if (!file)
        return false;
    planned->instruction_level = g_strdup(level);
    toolchain->instruction_set = engine->spell_instruction_set(level, jit);
    return true;
}

static bool fill(const struct planning *planning, struct plan_toolchain *planned, GError **error)
{
    if (!locate_toolchain(planning, planned, error) ||
        !settings_add_options(planning, planned, error) || !force_options(planned, error) ||
        !choose_instruction_set(planning, planned, error))
        return false;
    struct toolchain *toolchain = &planned->toolchain;
    toolchain->program = g_path_get_basename(planned->program_path);
    toolchain->jit = g_path_get_basename(planned->jit_path);

    struct tree *tools = tree_new();
    bool stored =
        settings_add_arguments(planning, planned, tools, error) &&
        add_engine_files(planning, planned, tools, error) &&
        add_file(planning, tools, toolchain->jit, planned->jit_path, &planned->jit_digest, error) &&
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

static void note_instruction_set(struct plan *plan, const struct plan_toolchain *planned)
{
    const struct toolchain *toolchain = &planned->toolchain;
    g_autofree char *note = toolchain->engine->describe_instruction_set
                                ? toolchain->engine->describe_instruction_set(toolchain)
                                : NULL;
    if (note)
        plan_add_notice(plan, NOTICE_NOTE, "%s", note);
}

static bool find_toolchain(const struct plan *plan, enum side side, const struct engine *engine,
                           const struct target *target, unsigned *index)
{
    for (*index = 0; *index < plan->toolchains->len; ++*index) {
        const struct plan_toolchain *planned = plan->toolchains->pdata[*index];
        if (planned->side == side && planned->toolchain.engine == engine &&
            planned->toolchain.target == target)
            return true;
    }
    return false;
}

struct plan_toolchain *toolchains_add(struct planning *planning, enum side side,
                                      const struct engine *engine, const struct target *target,
                                      GError **error)
{
    const struct plan *before = side == SIDE_BASE ? planning->request->base_from : NULL;
    unsigned index;
    bool is_inherited = before && find_toolchain(before, SIDE_DIFF, engine, target, &index);
    struct plan_toolchain *planned =
        is_inherited ? plan_copy_toolchain(planning->plan, before->toolchains->pdata[index])
                     : plan_add_toolchain(planning->plan);
    planned->side = side;
    planned->toolchain.engine = engine;
    planned->toolchain.target = target;
    return is_inherited || fill(planning, planned, error) ? planned : NULL;
}

bool toolchains_get(struct planning *planning, const struct engine *engine,
                    const struct target *target, unsigned indexes[SIDE_COUNT], GError **error)
{
    struct plan *plan = planning->plan;
    bool has_base = run_kind_of(plan)->has_base;
    for (enum side side = has_base ? SIDE_BASE : SIDE_DIFF; side < SIDE_COUNT; side++) {
        if (find_toolchain(plan, side, engine, target, &indexes[side]) ||
            toolchains_add(planning, side, engine, target, error))
            continue;
        if (has_base)
            g_prefix_error(error, "the %s side: ", side_name(side));
        return false;
    }
    const struct plan_request *request = planning->request;
    if (!has_base)
        indexes[SIDE_BASE] = indexes[SIDE_DIFF];
    else if (!request->side_collections[SIDE_DIFF] && !request->side_workloads[SIDE_DIFF])
        warn_if_alike(plan, indexes);
    FOR_EACH_SIDE (side)
        note_instruction_set(plan, plan->toolchains->pdata[indexes[side]]);
    return true;
}
