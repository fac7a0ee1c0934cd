#include "coordinator/kinds/kind.h"

static const struct run_kind *const kinds[] = {&diff_kind,   &binary_kind,   &replay_kind,
                                               &timing_kind, &screened_kind, &bench_kind};

const struct run_kind *run_kind_of(const struct plan *plan)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kinds[i]->name, plan->kind))
            return kinds[i];
    return &diff_kind;
}

bool run_kind_check(const struct plan *plan, GError **error)
{
    const struct run_kind *kind = run_kind_of(plan);
    if (!g_str_equal(kind->name, plan->kind))
        return error_input(error, "there is no kind of run '%s'", plan->kind);
    return !kind->check || kind->check(plan, error);
}

GBytes *run_kind_read_table(const struct stored_run *run, unsigned shard, GError **error)
{
    /* In runs from before version 2 of the store, every kind's result is a comparison. */
    const struct digest *comparison = stored_shard_find(&run->shards[shard], RESULT_COMPARISON);
    if (comparison)
        return blobs_read(run->blobs, comparison, error);
    const struct run_kind *kind = run_kind_of(run->plan);
    const struct digest *file = stored_shard_find(&run->shards[shard], kind->final_result);
    if (!file) {
        error_system(error, "shard %u of run %" G_GINT64_FORMAT " has no result", shard, run->id);
        return NULL;
    }
    g_autoptr(GBytes) result = blobs_read(run->blobs, file, error);
    return result && kind->tabulate ? kind->tabulate(result, error) : g_steal_pointer(&result);
}

json_t *run_kind_job_of_both(const struct plan *plan, unsigned number)
{
    const struct toolchain *toolchains[SIDE_COUNT];
    FOR_EACH_SIDE (side)
        toolchains[side] = &plan_toolchain_of(plan, number, side)->toolchain;
    return job_spec_with_methods(
        job_spec_both_sides(plan->kind, toolchains, plan_shard_at(plan, number)->inputs),
        plan->methods);
}

json_t *run_kind_job_of_side(const char *job_kind, const struct plan *plan, unsigned number,
                             enum side side)
{
    return job_spec_one_side(job_kind, &plan_toolchain_of(plan, number, side)->toolchain,
                             plan_input_of(plan, number, side));
}
