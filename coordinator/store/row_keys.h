/* What a query filters and sorts a comparison's rows by, stored column by column. Stepping
 * through the rows table takes SQLite about a microsecond a row; this takes a tenth of that. */
#pragma once

#include "base/digest.h"
#include "coordinator/store/store.h"
#include "protocol/results/row_fields.h"

#define ROW_KEY_METRICS 3

/* Bytes, PerfScore and spills. */
extern const char *const row_key_metrics[ROW_KEY_METRICS];

/* It is stored as it is here, little-endian. */
struct row_key {
    int64_t id; /* in the rows table */
    int32_t status;
    uint32_t unsure;                             /* a bit for each of row_key_metrics */
    double figures[ROW_KEY_METRICS][SIDE_COUNT]; /* NaN if unknown */
};

/* The first column is an array of struct row_key. The others have a NUL-terminated string for each
 * row, "" if it has none. These values are stored, so never renumber them. */
enum row_column {
    ROW_COLUMN_KEYS,
    ROW_COLUMN_METHODS,
    ROW_COLUMN_CONTEXTS,
    ROW_COLUMN_PATTERNS,
    ROW_COLUMN_COUNT,
};

struct row_keys {
    GString *columns[ROW_COLUMN_COUNT];
};

void row_keys_init(struct row_keys *keys);
void row_keys_fini(struct row_keys *keys);

void row_keys_add(struct row_keys *keys, int64_t id, const struct row *row);
void row_keys_save(struct store *store, int64_t comparison, const struct row_keys *keys);

/* Replaces one column with that of a comparison; it is empty if there is no such comparison. */
void row_keys_load(struct store *store, const struct digest *file, enum row_column column,
                   struct row_keys *keys);
