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
