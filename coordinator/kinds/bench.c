/* Benchmarks. A trial shows whether one's code changed, and only then is it timed. Nothing is
 * cached: a time holds for one machine at one hour. */
#include "coordinator/kinds/kind.h"
#include "protocol/results/benchmark.h"

#define RESULT_TRIAL "trial"
#define RESULT_NAME "benchmark"
#define USUAL_PROCESSES 10

static bool suits(const struct engine *engine)
{
    return engine->time_benchmark != NULL;
}

static struct step trial_step(const struct plan *plan, unsigned number)
{
    struct step step = {
        .name = RESULT_TRIAL,
        .job = run_kind_job_of_both(plan, number),
        .engine_runs = SIDE_COUNT,
        .side = SIDE_DIFF,
        .files = {{"base", "base"},
                  {"diff", "diff"},
                  {"trial", RESULT_TRIAL},
                  {"benchmark", RESULT_NAME}},
        .ends_in_choice = true,
    };
    json_object_update_new(step.job, json_pack("{ss si sb sO*}", "kind", JOB_BENCH_TRIAL, "version",
                                               job_spec_both_version(plan_engine_of(plan, number)),
                                               "mask_addresses", plan->mask_addresses, "settings",
                                               plan->settings));
    return step;
}

static struct step time_step(const struct plan *plan, unsigned number, const struct digest *trial)
{
    struct step step = {
        .name = "time",
        .job = run_kind_job_of_both(plan, number),
        .engine_runs = USUAL_PROCESSES,
        .side = SIDE_DIFF,
        .needs_machine = true,
        .files = {{"benchmark", RESULT_NAME}},
    };
    json_object_update_new(step.job,
                           json_pack("{ss ss si sO*}", "kind", JOB_BENCH_TIME, "trial", trial->hex,
                                     "benchmarks", plan->shards->len, "settings", plan->settings));
    return step;
}

static void next_steps(const struct plan *plan, unsigned number, const struct stored_shard *shard,
                       GArray *steps)
{
    const struct digest *trial = stored_shard_find(shard, RESULT_TRIAL);
    struct step step = trial ? time_step(plan, number, trial) : trial_step(plan, number);
    g_array_append_val(steps, step);
}

static GBytes *tabulate(GBytes *result, GError **error)
{
    struct benchmark benchmark = benchmark_new();
    GBytes *table =
        benchmark_read(&benchmark, result, error) ? g_bytes_ref(benchmark.comparison) : NULL;
    benchmark_fini(&benchmark);
    return table;
}

const struct run_kind bench_kind = {
    .name = PLAN_BENCH_KIND,
    .has_base = true,
    .series_role = SERIES_BENCHMARKS,
    .suits = suits,
    .next_steps = next_steps,
    .final_result = RESULT_NAME,
    .tabulate = tabulate,
};
