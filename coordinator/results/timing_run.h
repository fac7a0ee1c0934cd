/* Timing passes, as runs: planning one, and reading what it measured. */
#pragma once

#include "coordinator/store/runs.h"
#include "dashboards/report/throughput.h"

/* Makes a timing pass of any plan. `wrapper` is the words to start superpmi under, or NULL. */
bool timing_run_plan(struct plan *plan, unsigned rounds, GStrv wrapper, GError **error);

static inline bool timing_run_is(const struct plan *plan)
{
    return g_strcmp0(plan->joint_job, JOB_TIMING) == 0;
}

/* Without the worst contexts, which timing_run_add_rows() finds. The report has the run's totals.
 */
struct throughput *timing_run_read(const struct stored_run *run, const struct report *report,
                                   GError **error);
bool timing_run_add_rows(const struct stored_run *run, struct throughput *throughput,
                         GError **error);
