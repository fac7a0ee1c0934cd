/* A diff by listings, of only the contexts on which two quick JITs differ and a sample of the rest.
 * The diff follows the base, since a cached base may add to the shortlist. */
#include "coordinator/kinds/kind.h"

#define RESULT_SCREEN "screen"

static bool check(const struct plan *plan, GError **error)
{
    for (unsigned i = 0; i < plan->toolchains->len; i++)
        if (!((const struct plan_toolchain *)plan->toolchains->pdata[i])->screen)
            return error_input(error, "a screened run needs a screen for each toolchain");
    return true;
}

static struct step screen_step(const struct plan *plan, unsigned number)
{
    const struct toolchain *screens[SIDE_COUNT];
    FOR_EACH_SIDE (side)
        screens[side] = &plan_toolchain_of(plan, number, side)->screen->toolchain;
    return (struct step){
        .name = RESULT_SCREEN,
        .job = job_spec_screen(screens, plan_shard_at(plan, number)->inputs),
        .engine_runs = 1,
        .side = SIDE_DIFF,
        .files = {{"verdicts", RESULT_SCREEN}},
        .is_cacheable = true,
    };
}

static struct step compile_step(const struct plan *plan, unsigned number, enum side side,
                                const struct digest *screen, const struct digest *base)
{
    struct step step = diff_kind_compile_step(plan, number, side, side_name(side));
    g_autofree char *whole = json_to_text(step.job);
    if (side == SIDE_BASE)
        step.wider_key = digest_of(text_of(whole));
    step.measures_cost = false;
    json_object_update_new(step.job, json_pack("{ss ss ss*}", "kind", JOB_SHORTLIST, "screen",
                                               screen->hex, "base", base ? base->hex : NULL));
    return step;
}

static struct step compare_step(const struct plan *plan, const struct digest *screen,
                                const struct digest packs[SIDE_COUNT])
{
    json_t *job = job_spec_compare(packs, plan->mask_addresses);
    json_object_update_new(
        job, json_pack("{ss ss}", "kind", JOB_SCREENED_COMPARE, "screen", screen->hex));
    return (struct step){.name = JOB_COMPARE,
                         .job = job,
                         .files = {{"comparison", RESULT_COMPARISON}},
                         .is_cacheable = true};
}

static void next_steps(const struct plan *plan, unsigned number, const struct stored_shard *shard,
                       GArray *steps)
{
    const struct digest *screen = stored_shard_find(shard, RESULT_SCREEN);
    const struct digest *base = stored_shard_find(shard, side_name(SIDE_BASE));
    const struct digest *diff = stored_shard_find(shard, side_name(SIDE_DIFF));
    struct step step;
    if (!screen)
        step = screen_step(plan, number);
    else if (!base || !diff)
        step = compile_step(plan, number, base ? SIDE_DIFF : SIDE_BASE, screen, base);
    else
        step = compare_step(plan, screen, (struct digest[]){*base, *diff});
    g_array_append_val(steps, step);
}

const struct run_kind screened_kind = {
    .name = PLAN_SCREENED_KIND,
    .has_base = true,
    .check = check,
    .next_steps = next_steps,
    .final_result = RESULT_COMPARISON,
};
