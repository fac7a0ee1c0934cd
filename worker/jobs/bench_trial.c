/* A benchmark's first job: to run it briefly, and learn whether it has to be timed. */
#include "protocol/plan/job_spec.h"
#include "protocol/results/benchmark.h"
#include "worker/jobs/both.h"
#include "worker/jobs/job.h"

/* NULL if the sides are known to run the same code. */
static const char *find_reason(const json_t *job, const struct summary *summary,
                               const struct benchmark_trial *trial)
{
    uint64_t contexts = summary_context_count(summary);
    uint64_t equal = summary_status_count(summary, STATUS_SAME, OPTS_ALL) +
                     summary_status_count(summary, STATUS_ADDRESS_ONLY, OPTS_ALL);
    if (summary_compared_count(summary, SCOPE_ALL, OPTS_ALL) > equal)
        return "its code differs";
    if (trial->doubt)
        return trial->doubt;
    if (contexts == 0 || equal < contexts)
        return "not all of its code could be compared";
    return json_is_true(json_object_get(json_object_get(job, "settings"), "all"))
               ? "the run has --all"
               : NULL;
}

static bool judge(struct benchmark *benchmark, const json_t *job,
                  const struct benchmark_trial *trial, GError **error)
{
    struct comparison_head *head =
        comparison_read_head(text_of_bytes(benchmark->comparison), error);
    if (!head)
        return false;
    benchmark->call_ns = trial->call_ns;
    benchmark->reason =
        g_strdup(trial->failure ? trial->failure : find_reason(job, head->summary, trial));
    if (trial->failure)
        benchmark->status = BENCHMARK_FAILED;
    else if (!benchmark->reason)
        benchmark->status = BENCHMARK_SAME_CODE;
    comparison_head_free(head);
    return true;
}

bool bench_trial_job(const json_t *job, const struct workspace *workspace, json_t *result,
                     struct blame *blame, GError **error)
{
    struct benchmark_trial trial;
    struct benchmark benchmark = benchmark_new();
    benchmark.comparison = both_compare(job, workspace, result, blame, &trial, error);
    g_autoptr(GBytes) file = benchmark.comparison && judge(&benchmark, job, &trial, error)
                                 ? benchmark_write(&benchmark)
                                 : NULL;
    const char *name = benchmark.status == BENCHMARK_UNTIMED ? "trial" : "benchmark";
    g_free(trial.failure);
    benchmark_fini(&benchmark);
    return file && workspace_publish(workspace, file, result, name, error);
}
