#include "coordinator/runs/progress.h"

bool run_progress_time_left(const struct run_progress *progress, unsigned workers,
                            uint64_t *left_ms)
{
    if (progress->work_done_ms == 0 && workers == 0)
        return false;
    double duration_ms = (double)progress->work_total_ms;
    if (progress->work_done_ms > 0)
        duration_ms *= (double)progress->work_done_at_ms / (double)progress->work_done_ms;
    else
        duration_ms /= workers;
    *left_ms = (uint64_t)MAX(duration_ms - (double)progress->age_ms, 0);
    return *left_ms > 0;
}

void run_progress_add_totals(struct run_progress *progress, const struct target *target,
                             const struct summary *summary)
{
    for (int i = 0; i < PROGRESS_TARGETS_MAX; i++) {
        struct running_total *total = &progress->totals[i];
        if (total->target && total->target != target)
            continue;
        struct tally size = summary_tally(summary, (struct measure){METRIC_BYTES, false}, OPTS_ALL);
        total->target = target;
        total->compared += summary_compared_count(summary, SCOPE_ALL, OPTS_ALL);
        total->with_diffs += summary_compared_count(summary, SCOPE_DIFFS, OPTS_ALL);
        total->failed += summary_status_count(summary, STATUS_FAILED, OPTS_ALL);
        total->bytes_delta += sums_delta(tally_sums(&size, SCOPE_ALL, MOVE_ANY)) / FIXED_ONE;
        return;
    }
}
