/* What jobs have produced: the cache, measured costs, and the rows of comparisons. */
#pragma once

#include "base/digest.h"
#include "coordinator/store/store.h"
#include "protocol/results/row_fields.h"

/* The columns of the rows table that results_read_row() takes. */
#define RESULTS_ROW_COLUMNS                                                                        \
    "context, method, tier, minopts, status, pattern, pattern_is_whole, base_outcome, base_note,"  \
    " base_metrics, diff_outcome, diff_note, diff_metrics"

/* False if the job is not cached. Its file may be gone. */
bool results_find(struct store *store, const struct digest *job, struct digest *file,
                  bool *is_checked);
/* Also call it to refresh an entry that has just been used or checked. */
void results_remember(struct store *store, const struct digest *job, const struct digest *file);
/* No job gives this file any more. */
void results_forget(struct store *store, const struct digest *file);

/* `guess_ms` if it was never measured. */
uint64_t results_cost_ms(struct store *store, const struct digest *data, uint64_t guess_ms);
void results_remember_cost(struct store *store, const struct digest *data, uint64_t cost_ms);

/* The rows of a shard's final result, read before the transaction that stores them. */
struct result_rows {
    struct digest file;
    GBytes *table; /* as protocol/results/comparison.h reads it */
    GArray *rows;  /* of struct row: those that are not `same`. NULL if the store has them. */
};

/* Takes the table. NULL if that is malformed. */
struct result_rows *results_read_rows(struct store *store, const struct digest *file, GBytes *table,
                                      GError **error);
/* Call it within a transaction. It adds nothing if they are there. */
void results_add_rows(struct store *store, struct result_rows *rows);
void result_rows_free(struct result_rows *rows);

/* Reads RESULTS_ROW_COLUMNS from `first_column` on. End the row with row_fini() either way. */
bool results_read_row(sqlite3_stmt *statement, int first_column, struct row *row, GError **error);
