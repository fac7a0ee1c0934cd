/* A benchmark's second job: rounds of fresh processes, until the answer is clear or the budget is
 * spent. Its settings are {"budget_s", "threshold_percent"}. */
#include <math.h>

#include "protocol/plan/job_spec.h"
#include "protocol/results/evidence.h"
#include "worker/jobs/bench_round.h"
#include "worker/jobs/job.h"

struct stopwatch {
    struct toolchain toolchains[SIDE_COUNT];
    struct shard_input inputs[SIDE_COUNT];
    struct bench_side sides[SIDE_COUNT];
    bool runs_apart; /* the sides cannot be alive together */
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
    return bench_round_open(watch->sides, workspace, watch->toolchains, watch->inputs, error);
}

/* NULL if both sides were measured. */
static char *describe_failure(const struct bench_side sides[SIDE_COUNT])
{
    const char *base = sides[SIDE_BASE].pass.failure;
    const char *diff = sides[SIDE_DIFF].pass.failure;
    if (!base && !diff)
        return NULL;
    /* A side that waits for one that hangs runs out of time too. */
    if (g_strcmp0(base, diff) == 0)
        return g_strdup_printf("on one side or both, %s", base);
    return g_strdup_printf("on the %s side, %s", side_name(diff ? SIDE_DIFF : SIDE_BASE),
                           diff ? diff : base);
}

static void keep_round(struct benchmark *benchmark, const struct bench_side sides[SIDE_COUNT])
{
    const struct benchmark_pass *base = &sides[SIDE_BASE].pass, *diff = &sides[SIDE_DIFF].pass;
    struct round round = {.allocated = {base->allocated_bytes, diff->allocated_bytes}};
    evidence_time_round(&round, (const GArray *[]){base->iterations_ns, diff->iterations_ns});
    benchmark->call_ns =
        sqrt(round.ns[SIDE_BASE] * base->operations * round.ns[SIDE_DIFF] * diff->operations);
    g_array_append_val(benchmark->rounds, round);
}

/* If the first round fails, the sides may need the same port or lock, and so are tried apart. */
static bool add_round(struct stopwatch *watch, GError **error)
{
    struct benchmark *benchmark = &watch->benchmark;
    unsigned number = benchmark->rounds->len;
    if (!bench_round_run(watch->sides, number % SIDE_COUNT, !watch->runs_apart,
                         MAX(benchmark->call_ns, 1), error))
        return false;
    g_autofree char *failure = describe_failure(watch->sides);
    if (!failure) {
        keep_round(benchmark, watch->sides);
        return true;
    }
    g_autofree char *why_timed = benchmark->reason;
    if (number == 0 && !watch->runs_apart) {
        watch->runs_apart = true;
        benchmark->reason =
            g_strdup_printf("%s; its sides ran apart, since together, %s", why_timed, failure);
        return true;
    }
    benchmark->reason = g_steal_pointer(&failure);
    benchmark->status = BENCHMARK_FAILED;
    benchmark->ratio = (struct ratio){0};
    return true;
}

static bool add_rounds(struct stopwatch *watch, GError **error)
{
    struct benchmark *benchmark = &watch->benchmark;
    benchmark->status = BENCHMARK_INCONCLUSIVE;
    while (benchmark->status == BENCHMARK_INCONCLUSIVE) {
        if (!add_round(watch, error))
            return false;
        if (benchmark->status == BENCHMARK_FAILED || benchmark->rounds->len == 0 ||
            benchmark->rounds->len % 2)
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
        open_stopwatch(&watch, job, workspace, error) && add_rounds(&watch, error)
            ? benchmark_write(&watch.benchmark)
            : NULL;
    bench_round_close(watch.sides);
    benchmark_fini(&watch.benchmark);
    FOR_EACH_SIDE (side) {
        toolchain_fini(&watch.toolchains[side]);
        shard_input_fini(&watch.inputs[side]);
    }
    return file && workspace_publish(workspace, file, result, "benchmark", error);
}
