#include "coordinator/client/replan.h"

#include "base/process.h"
#include "coordinator/planning/toolchains.h"

struct plan *replan_copy(const struct plan *plan)
{
    struct plan *copy = plan_copy(plan);
    plan_drop_screens(copy);
    g_ptr_array_set_size(copy->notices, 0);
    g_clear_pointer(&copy->title, g_free);
    g_clear_pointer(&copy->submitter, g_free);
    g_clear_pointer(&copy->series, g_free);
    copy->follows = 0;
    copy->use_cache = true;
    copy->priority = PLAN_NORMAL;
    return copy;
}

static GStrv options_of(const struct plan_toolchain *base, const struct plan_toolchain *diff,
                        GStrv given)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (GStrv option = diff->toolchain.options; *option; option++)
        if (!given || g_strv_contains((const char *const *)base->toolchain.options, *option))
            g_strv_builder_add(options, *option);
    if (given)
        g_strv_builder_addv(options, (const char **)given);
    return g_strv_builder_end(options);
}

static GStrv arguments_of(const struct plan_toolchain *base, const struct plan_toolchain *diff,
                          GStrv given)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    const char *const *words = (const char *const *)diff->typed_arguments;
    g_autofree char *quoted = process_quote_command(words);
    if (*words && (!given || g_strv_equal(words, (const char *const *)base->typed_arguments)))
        g_strv_builder_add(arguments, quoted);
    if (given)
        g_strv_builder_addv(arguments, (const char **)given);
    return g_strv_builder_end(arguments);
}

static bool replace_diff(struct planning planning, const unsigned indexes[SIDE_COUNT],
                         const struct side_request *side, GError **error)
{
    GPtrArray *toolchains = planning.plan->toolchains;
    const struct plan_toolchain *base = toolchains->pdata[indexes[SIDE_BASE]];
    struct plan_toolchain *old = toolchains->pdata[indexes[SIDE_DIFF]];
    g_auto(GStrv) options = options_of(base, old, side->options);
    g_auto(GStrv) arguments = arguments_of(base, old, side->arguments);
    struct plan_request request = {
        .sides[SIDE_DIFF] = {side->name ? side->name : old->jit_path,
                             side->engine ? side->engine : old->program_path, options, arguments},
        .instruction_sets = (char *[]){old->instruction_level, NULL}};
    planning.request = &request;
    struct plan_toolchain *new =
        toolchains_add(&planning, SIDE_DIFF, old->toolchain.engine, old->toolchain.target, error);
    if (!new)
        return false;
    if (!side->name) {
        g_free(new->label);
        new->label = g_steal_pointer(&old->label);
    }
    g_ptr_array_remove_index_fast(toolchains, indexes[SIDE_DIFF]);
    return true;
}

bool replan_diff_side(struct plan *plan, const struct side_request *side, const char *state_folder,
                      GError **error)
{
    struct planning planning;
    bool done = planning_init(&planning, NULL, plan, state_folder, error);
    g_autofree bool *is_replaced = g_new0(bool, plan->toolchains->len);
    for (unsigned shard = 0; done && shard < plan->shards->len; shard++) {
        const unsigned *indexes = plan_shard_at(plan, shard)->toolchains;
        done = is_replaced[indexes[SIDE_DIFF]] || replace_diff(planning, indexes, side, error);
        is_replaced[indexes[SIDE_DIFF]] = true;
    }
    planning_fini(&planning);
    return done;
}
