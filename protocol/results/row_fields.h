/* A row as strings: its form in a comparison file and in the store. */
#pragma once

#include "base/error.h"
#include "jit/model/row.h"

/* Both forms keep this order, so a new field goes last and needs a new version of each. */
enum row_field {
    ROW_CONTEXT,
    ROW_METHOD,
    ROW_TIER,
    ROW_MINOPTS,
    ROW_STATUS,
    ROW_PATTERN,
    ROW_PATTERN_IS_WHOLE,
    ROW_BASE_OUTCOME,
    ROW_BASE_NOTE,
    ROW_BASE_METRICS,
    ROW_DIFF_OUTCOME,
    ROW_DIFF_NOTE,
    ROW_DIFF_METRICS,
    ROW_FIELD_COUNT,
};

/* The fields point into the row and `scratch`. A value that the row lacks is NULL. */
void row_to_fields(const struct row *row, GString *scratch, const char *fields[ROW_FIELD_COUNT]);

/* NULL and "" both mean no value. Call row_fini() afterwards, even on failure. */
bool row_from_fields(struct row *row, const char *const fields[ROW_FIELD_COUNT], GError **error);

/* The row is valid during the call. To stop the iteration, set *error and return false. */
typedef bool (*row_fn)(const struct row *row, void *data, GError **error);
