/* Decides which results a shard may keep: from the cache, from a worker, or from before a restart.
 * It reads blobs, so call it outside any transaction. */
#pragma once

#include "coordinator/runs/changes.h"
#include "coordinator/runs/progress.h"
#include "coordinator/runs/step.h"

struct shard_at_work {
    struct store *store;
    struct changes *changes;
    struct stored_run *run;
    unsigned number;
};

/* False unless the cache has a sound result for the step, which the shard then gets. */
bool shard_results_take_cached(const struct shard_at_work *shard, const struct step *step,
                               const struct digest *key);
/* Takes the files that a worker's result names, and caches what may be cached. */
bool shard_results_take_new(const struct shard_at_work *shard, const struct step *step,
                            const struct digest *key, const json_t *result, uint64_t elapsed_ms,
                            GError **error);

/* Removes the results whose files are lost or damaged. False if there are none. */
bool shard_results_drop_lost(const struct shard_at_work *shard);

/* Whether it has the result that finishes it, accepted or not. */
bool shard_results_has_final(const struct shard_at_work *shard);
/* Finishes the shard with that result, and adds it to the totals. A pack that it shows to be
 * damaged leaves the cache. With `may_redo`, such a pack or an unreadable result is removed
 * instead, to be made again. */
bool shard_results_accept(const struct shard_at_work *shard, bool may_redo,
                          struct run_progress *progress, GError **error);
