#include "coordinator/runs/progress.h"

void run_progress_set_hosts(struct run_progress *progress, const struct plan *plan)
{
    unsigned count = 0;
    for (unsigned i = 0; i < plan->toolchains->len && count < PROGRESS_HOSTS_MAX; i++) {
        const struct plan_toolchain *toolchain = plan->toolchains->pdata[i];
        if (toolchain->host && !g_strv_contains(progress->hosts, toolchain->host))
            progress->hosts[count++] = g_intern_string(toolchain->host);
    }
}

void run_progress_note_task(struct run_progress *progress, uint64_t age_ms, uint64_t elapsed_ms)
{
    uint64_t start_ms = age_ms - MIN(elapsed_ms, age_ms);
    uint64_t gap_ms = start_ms - MIN(progress->last_end_ms, start_ms);
    /* A long task may show that what looked like a wait was none. */
    progress->waited_ms = MIN(progress->waited_ms + gap_ms, start_ms);
    progress->last_end_ms = age_ms;
}

static uint64_t without_waits(const struct run_progress *progress, uint64_t age_ms)
{
    return age_ms - MIN(progress->waited_ms, age_ms);
}

uint64_t run_progress_worked_ms(const struct run_progress *progress)
{
    return without_waits(progress, progress->work_done_at_ms);
}

bool run_progress_time_left(const struct run_progress *progress, unsigned workers,
                            uint64_t *left_ms)
{
    if (*progress->waiting || (progress->work_done_ms == 0 && workers == 0))
        return false;
    double duration_ms = (double)progress->work_total_ms;
    if (progress->work_done_ms > 0)
        duration_ms *= (double)run_progress_worked_ms(progress) / (double)progress->work_done_ms;
    else
        duration_ms /= workers;
    *left_ms = (uint64_t)MAX(duration_ms - (double)without_waits(progress, progress->age_ms), 0);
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
