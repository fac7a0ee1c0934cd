/* A run's progress on standard error: a bar on a terminal, a line now and then in a log.
 * Both get the running totals as shards finish. */
#pragma once

#include "coordinator/runs/progress.h"

/* Zero it before use, and set `workers` if their number is known. */
struct progress_view {
    unsigned workers;
    uint64_t shown_at_ms;
    bool has_shown;
    unsigned totals_shown_for; /* shards done when the totals were last printed */
    uint64_t totals_due_at_ms;
};

/* Call it as often as you like, and once when the run has ended. `data` is the view. */
void progress_view_show(int64_t id, const struct run_progress *progress, void *data);
/* Prints a line over the progress bar, which is then redrawn below it. */
void progress_view_note(const char *line);
