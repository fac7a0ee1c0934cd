/* Does one task. It blocks, so the lease loop calls it on another thread. */
#pragma once

#include "worker/jobs/blame.h"

/* The result names its files by digest, and they are already with the coordinator. An ERROR_INPUT
 * means that this worker thinks no worker could do the job. */
json_t *job_run(const json_t *job, const struct workspace *workspace, GError **error);

/* For the jobs themselves, which protocol/plan/job_spec.h describes: */

/* Adds to `result`, an object, and to `blame`. */
typedef bool job_kind_fn(const json_t *job, const struct workspace *workspace, json_t *result,
                         struct blame *blame, GError **error);

job_kind_fn compile_job, replay_job, align_job, compare_job, both_job, binary_job, timing_job;
job_kind_fn screen_job, shortlist_job, screened_compare_job, bench_trial_job, bench_time_job;

/* A result that is cached under a version must come from code of that version. */
bool job_check_version(const json_t *job, int version, GError **error);
