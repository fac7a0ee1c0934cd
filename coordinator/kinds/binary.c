/* A diff by the engine's own comparison. Either JIT could falsify the other's output in their one
 * process, so nothing is cached. */
#include "coordinator/kinds/kind.h"

static bool suits(const struct engine *engine)
{
    return engine->compare != NULL;
}

static void next_steps(const struct plan *plan, unsigned number,
                       const struct stored_shard *shard G_GNUC_UNUSED, GArray *steps)
{
    struct step step = {
        .name = STEP_WHOLE_SHARD,
        .job = run_kind_job_of_both(plan, number),
        .engine_runs = SIDE_COUNT,
        .side = SIDE_DIFF,
        .files = {{"base", "base"}, {"diff", "diff"}, {"comparison", RESULT_COMPARISON}},
    };
    json_object_set_new(step.job, "mask_addresses", json_boolean(plan->mask_addresses));
    g_array_append_val(steps, step);
}

const struct run_kind binary_kind = {
    .name = JOB_BINARY,
    .note = "The verdicts are the engine's own. Only changed contexts were listed, so the totals "
            "of spills and instructions cover only them.",
    .has_base = true,
    .series_role = SERIES_NIGHT,
    .suits = suits,
    .next_steps = next_steps,
    .final_result = RESULT_COMPARISON,
};
