/* What the driver has decided and not yet stored. It is written in one transaction, which reads no
 * blob. The runs must outlive it. */
#pragma once

#include "coordinator/history/history.h"
#include "coordinator/store/results.h"

struct changes;

struct changes *changes_new(struct store *store);
void changes_free(struct changes *changes);

/* Takes the rows. Add them before saving the shard that refers to them. */
void changes_add_rows(struct changes *changes, struct result_rows *rows);
void changes_save_shard(struct changes *changes, const struct stored_run *run, unsigned shard);
void changes_add_step(struct changes *changes, const struct stored_run *run, unsigned shard,
                      const char *step, const char *worker, uint64_t elapsed_ms);
/* Takes `figures`, which are from history_prepare() and may be NULL. */
void changes_end_run(struct changes *changes, const struct stored_run *run, struct report *figures);

void changes_cache(struct changes *changes, const struct digest *job, const struct digest *file);
void changes_uncache(struct changes *changes, const struct digest *file);
void changes_set_cost(struct changes *changes, const struct digest *data, uint64_t cost_ms);
/* Takes `news`, which is from dispatcher_take_news(). */
void changes_add_news(struct changes *changes, const char *owner, json_t *news);

/* Commits early if the changes hold much memory. A failure is kept for changes_commit(). */
void changes_commit_if_large(struct changes *changes);
bool changes_commit(struct changes *changes, GError **error);
