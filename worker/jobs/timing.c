/* The timing job: what each side's JIT spends on a shard, with listings off. Its settings are
 * {"rounds", "wrapper"}. After a first pass of each side, the sides take turns. */
#include <linux/perf_event.h>

#include "base/json.h"
#include "protocol/plan/job_spec.h"
#include "protocol/results/timings.h"
#include "worker/jobs/counter.h"
#include "worker/jobs/job.h"

/* What is measured of whole processes, by side and round. */
struct process_samples {
    double instructions[SIDE_COUNT][COST_ROUNDS_MAX];
    double elapsed_ms[SIDE_COUNT][COST_ROUNDS_MAX];
};

static bool open_timing(struct timing *timing, const json_t *job, GError **error)
{
    const json_t *settings = json_object_get(job, "settings");
    const json_t *wrapper = json_object_get(settings, "wrapper");
    json_int_t rounds = json_integer_value(json_object_get(settings, "rounds"));
    if (rounds < 1 || rounds > COST_ROUNDS_MAX ||
        (wrapper && !json_to_strv(wrapper, &timing->wrapper)))
        return error_input(error, "the settings of the timing pass are malformed");
    timing->rounds = rounds;
    return job_spec_read_sides(job, timing->toolchains, timing->inputs, error);
}

static bool run_passes(struct timing *timing, const struct workspace *workspace,
                       struct process_samples *samples, GError **error)
{
    bool shares_input = shard_input_equal(&timing->inputs[SIDE_BASE], &timing->inputs[SIDE_DIFF]);
    for (unsigned turn = 0; turn < SIDE_COUNT * (timing->rounds + 1) && !timing->death; turn++) {
        /* Base, diff, diff, base: a drift in the machine's speed then affects both sides equally.
         */
        struct timing_pass pass = {.side = (turn + 1) / 2 % SIDE_COUNT,
                                   .is_first = turn < SIDE_COUNT,
                                   .round = MAX(turn / SIDE_COUNT, 1) - 1};
        bool has_input = shares_input && turn > 0;
        if (!timing_add_tools(timing, pass.side, error) ||
            (!has_input && !workspace_add_input(workspace, &timing->inputs[pass.side], error)))
            return false;
        int counter = counter_open(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
        bool ran = timing->toolchains[pass.side].engine->time_pass(timing, &pass, error);
        samples->instructions[pass.side][pass.round] = (double)counter_close(counter);
        samples->elapsed_ms[pass.side][pass.round] = (double)pass.elapsed_ms;
        if (!ran)
            return false;
    }
    return true;
}

/* Adds the context to the meter, unless some round lacks it. */
static void measure_context(struct timed_context *context, enum cost_kind kind,
                            struct cost_meter *meter)
{
    FOR_EACH_SIDE (side)
        for (unsigned round = 0; round < meter->rounds; round++)
            if (context->samples[side][round] <= 0)
                return;
    struct cost_samples found[SIDE_COUNT];
    cost_meter_add(meter, (const double *const *)context->samples, found);
    FOR_EACH_SIDE (side) {
        struct metrics *metrics = &context->row.sides[side].metrics;
        metrics_set(metrics, cost_metric(kind), fixed_from_double(found[side].cheapest), false);
        if (kind == COST_JIT_CYCLES)
            metrics_set(metrics, METRIC_JIT_CYCLES_SPREAD,
                        fixed_from_double(found[side].median - found[side].cheapest), false);
    }
}

static struct cost cost_of_process(unsigned rounds, double tick,
                                   double samples[SIDE_COUNT][COST_ROUNDS_MAX])
{
    struct cost_meter meter = {.rounds = rounds, .tick = tick};
    struct cost_samples found[SIDE_COUNT];
    cost_meter_add(&meter, (const double *const[]){samples[SIDE_BASE], samples[SIDE_DIFF]}, found);
    return cost_meter_result(&meter);
}

static GBytes *write_results(const struct timing *timing, struct process_samples *samples,
                             struct blame *blame)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    if (timing->death) {
        g_autofree char *fact =
            g_strdup_printf("an engine died after %zu lines", timing->lines_before_stop);
        blame_add_death(blame, fact, timing->death);
        return timings_write(rows, NULL, timing->death);
    }
    enum cost_kind kind = timing->wrapper ? COST_JIT_INSTRUCTIONS : COST_JIT_CYCLES;
    struct cost_meter meter = {.rounds = timing->rounds};
    bool has_timed = false;
    for (unsigned i = 0; i < timing->contexts->len; i++) {
        struct timed_context *context = timing->contexts->pdata[i];
        const struct row_side *sides = context->row.sides;
        measure_context(context, kind, &meter);
        has_timed |= sides[SIDE_BASE].outcome == OUTCOME_COMPILED &&
                     sides[SIDE_DIFF].outcome == OUTCOME_COMPILED;
        FOR_EACH_SIDE (side)
            blame_add_outcome(blame, context->row.context, sides[side].outcome, sides[side].note);
        g_ptr_array_add(rows, &context->row);
    }
    struct cost costs[COST_KIND_COUNT] = {0};
    costs[kind] = cost_meter_result(&meter);
    if (!timing->wrapper) {
        costs[COST_ENGINE_INSTRUCTIONS] = cost_of_process(timing->rounds, 0, samples->instructions);
        costs[COST_ENGINE_TIME] = cost_of_process(timing->rounds, 1, samples->elapsed_ms);
    }
    json_auto_t *json = has_timed ? costs_to_json(costs) : NULL;
    return timings_write(rows, json, NULL);
}

bool timing_job(const json_t *job, const struct workspace *workspace, json_t *result,
                struct blame *blame, GError **error)
{
    struct timing timing;
    timing_init(&timing, &workspace->lent);
    struct process_samples samples = {0};
    g_autoptr(GBytes) bytes =
        open_timing(&timing, job, error) && run_passes(&timing, workspace, &samples, error)
            ? write_results(&timing, &samples, blame)
            : NULL;
    timing_fini(&timing);
    return bytes && workspace_publish(workspace, bytes, result, "timings", error);
}
