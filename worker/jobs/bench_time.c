/* A benchmark's second job: rounds of fresh processes, until the answer is clear or the budget is
 * spent. Its settings are {"budget_s", "threshold_percent"}. */
#include <math.h>

#include "protocol/plan/job_spec.h"
#include "protocol/results/evidence.h"
#include "worker/jobs/job.h"

struct stopwatch {
    struct toolchain toolchains[SIDE_COUNT];
    struct shard_input inputs[SIDE_COUNT];
    struct evidence_rules rules;
    int64_t deadline_us;
    struct benchmark benchmark;
};

/* x64 has a model name. arm64 has only numbers for the maker and the part. */
static char *describe_processor(void)
{
    g_autofree char *table = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GRegex) line = g_regex_new("^(?:model name\\s*: |(?=CPU part))(.+)$",
                                         G_REGEX_MULTILINE | G_REGEX_RAW, 0, ERROR_NOT_NEEDED);
    return g_file_get_contents("/proc/cpuinfo", &table, NULL, ERROR_NOT_NEEDED) &&
                   g_regex_match(line, table, 0, &match)
               ? g_strdelimit(g_match_info_fetch(match, 1), "\t", ' ')
               : g_strdup("unknown");
}

static bool open_stopwatch(struct stopwatch *watch, const json_t *job,
                           const struct workspace *workspace, GError **error)
{
    int budget_s;
    int benchmarks;
    double percent;
    struct digest trial;
    if (json_unpack((json_t *)job, "{s:i s:{s:i s:F}}", "benchmarks", &benchmarks, "settings",
                    "budget_s", &budget_s, "threshold_percent", &percent) != 0 ||
        benchmarks < 1 || percent <= 0 ||
        !digest_parse(json_string_value(json_object_get(job, "trial")), &trial))
        return error_input(error, "the settings of the benchmarks are malformed");
    watch->rules = (struct evidence_rules){percent / 100, benchmarks};
    g_autoptr(GBytes) file = workspace_fetch(workspace, &trial, error);
    if (!file || !benchmark_read(&watch->benchmark, file, error) ||
        !job_spec_read_sides(job, watch->toolchains, watch->inputs, error))
        return false;
    watch->deadline_us = g_get_monotonic_time() + (int64_t)budget_s * G_USEC_PER_SEC;
    watch->benchmark.processor = describe_processor();
    return watch->toolchains[SIDE_DIFF].engine->time_benchmark ||
           error_input(error, "this engine times no benchmarks");
}

/* The sides take turns at going first, so that a drift in the machine's speed favours neither. */
static bool add_round(struct stopwatch *watch, const struct workspace *workspace, GError **error)
{
    struct benchmark *benchmark = &watch->benchmark;
    unsigned number = benchmark->rounds->len;
    struct round round;
    double product = 1;
    for (unsigned turn = 0; turn < SIDE_COUNT; turn++) {
        struct benchmark_pass pass = {.workspace = &workspace->lent,
                                      .toolchains = watch->toolchains,
                                      .inputs = watch->inputs,
                                      .side = (number + turn) % SIDE_COUNT,
                                      .is_first = number + turn == 0,
                                      .expected_call_ns = MAX(benchmark->call_ns, 1)};
        if (!watch->toolchains[SIDE_DIFF].engine->time_benchmark(&pass, error))
            return false;
        g_autofree char *failure = pass.failure;
        if (failure) {
            g_free(benchmark->reason);
            benchmark->reason =
                g_strdup_printf("on the %s side, %s", side_name(pass.side), failure);
            benchmark->status = BENCHMARK_FAILED;
            benchmark->ratio = (struct ratio){0};
            return true;
        }
        round.ns[pass.side] = pass.operation_ns;
        round.allocated[pass.side] = pass.allocated_bytes;
        product *= pass.call_ns;
    }
    benchmark->call_ns = sqrt(product);
    g_array_append_val(benchmark->rounds, round);
    return true;
}

static bool add_rounds(struct stopwatch *watch, const struct workspace *workspace, GError **error)
{
    struct benchmark *benchmark = &watch->benchmark;
    benchmark->status = BENCHMARK_INCONCLUSIVE;
    while (benchmark->status == BENCHMARK_INCONCLUSIVE) {
        if (!add_round(watch, workspace, error))
            return false;
        if (benchmark->status == BENCHMARK_FAILED || benchmark->rounds->len % 2)
            continue;
        struct evidence evidence =
            evidence_weigh(&g_array_index(benchmark->rounds, struct round, 0),
                           benchmark->rounds->len, watch->rules);
        benchmark->status = evidence.status;
        benchmark->ratio = evidence.ratio;
        if (g_get_monotonic_time() >= watch->deadline_us)
            break;
    }
    return true;
}

bool bench_time_job(const json_t *job, const struct workspace *workspace, json_t *result,
                    struct blame *blame G_GNUC_UNUSED, GError **error)
{
    struct stopwatch watch = {.benchmark = benchmark_new()};
    g_autoptr(GBytes) file =
        open_stopwatch(&watch, job, workspace, error) && add_rounds(&watch, workspace, error)
            ? benchmark_write(&watch.benchmark)
            : NULL;
    benchmark_fini(&watch.benchmark);
    FOR_EACH_SIDE (side) {
        toolchain_fini(&watch.toolchains[side]);
        shard_input_fini(&watch.inputs[side]);
    }
    return file && workspace_publish(workspace, file, result, "benchmark", error);
}
