/* What jobs have produced: the cache, measured costs, and the rows of comparisons. */
#pragma once

#include "base/digest.h"
#include "coordinator/store/store.h"
#include "protocol/results/row_fields.h"

/* The columns of the rows table that results_read_row() takes. */
#define RESULTS_ROW_COLUMNS                                                                        \
    "context, method, tier, minopts, status, pattern, pattern_is_whole, base_outcome, base_note,"  \
    " base_metrics, diff_outcome, diff_note, diff_metrics"

/* False if the job is not cached, or its file is gone. */
bool results_find(struct store *store, const struct digest *job, struct digest *file);
void results_remember(struct store *store, const struct digest *job, const struct digest *file);

/* `guess_ms` if it was never measured. */
uint64_t results_cost_ms(struct store *store, const struct digest *data, uint64_t guess_ms);
void results_remember_cost(struct store *store, const struct digest *data, uint64_t cost_ms);

/* Checks a comparison that is among the blobs and adds its rows, unless they are there. False if
 * the file is at fault; the store is then as it was. Call it within a transaction. */
bool results_add_comparison(struct store *store, const struct digest *file, GError **error);

/* Reads RESULTS_ROW_COLUMNS from `first_column` on. End the row with row_fini() either way. */
bool results_read_row(sqlite3_stmt *statement, int first_column, struct row *row, GError **error);
