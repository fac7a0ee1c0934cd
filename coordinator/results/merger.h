/* Follows a run in the store on a thread of its own, and merges its shards as they finish. The
 * report is then ready soon after the last one, and the web's pages of it are stored.
 *
 * This only saves time. What goes wrong on the thread is logged, and whoever wants the report then
 * builds it from the shards. */
#pragma once

#include "coordinator/results/merge.h"

struct merger;

enum merger_role {
    MERGER_AWAITED, /* the caller will take the report */
    MERGER_ALONE,   /* it stores the pages by itself when the run ends */
};

/* For a run whose plan merge_suits(). */
struct merger *merger_start(const char *state_folder, int64_t id, enum merger_role role);
/* Whether its thread has nothing more to do. */
bool merger_is_done(const struct merger *merger);
void merger_free(struct merger *merger);

/* Stops an awaited merger of this run, which has ended, and merges the last shards. False if it has
 * no report to give. */
bool merger_stop(struct merger *merger, const struct stored_run *run);
/* After that, and once. Stores the pages, and writes contexts.csv in `folder`, if not NULL. */
struct report *merger_take_report(struct merger *merger, const struct stored_run *run, bool is_lean,
                                  const char *folder, GError **error);
