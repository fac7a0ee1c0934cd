#include "worker/jobs/job.h"

#include "protocol/plan/job_spec.h"

static const struct {
    const char *kind;
    job_kind_fn *run;
} kinds[] = {
    {JOB_COMPILE, compile_job},
    {JOB_COMPARE, compare_job},
    {JOB_BINARY, binary_job},
    {JOB_REPLAY, replay_job},
    {JOB_TIMING, timing_job},
    {JOB_ALIGN, align_job},
    {JOB_BOTH, both_job},
    {JOB_BENCH_TRIAL, bench_trial_job},
    {JOB_BENCH_TIME, bench_time_job},
    {JOB_SCREEN, screen_job},
    {JOB_SHORTLIST, shortlist_job},
    {JOB_SCREENED_COMPARE, screened_compare_job},
};

json_t *job_run(const json_t *job, const struct workspace *workspace, GError **error)
{
    const char *kind = json_string_value(json_object_get(job, "kind"));
    for (size_t i = 0; kind && i < G_N_ELEMENTS(kinds); i++) {
        if (!g_str_equal(kinds[i].kind, kind))
            continue;
        json_auto_t *result = json_object();
        struct blame blame = {0};
        bool done = kinds[i].run(job, workspace, result, &blame, error) &&
                    blame_report(&blame, workspace, result, error);
        blame_fini(&blame);
        return done ? json_incref(result) : NULL;
    }
    error_input(error, "this worker knows no job of the kind '%s'", kind ? kind : "");
    return NULL;
}

bool job_check_version(const json_t *job, int version, GError **error)
{
    return json_integer_value(json_object_get(job, "version")) == version ||
           error_system(error, "this worker is of another version than its coordinator");
}
