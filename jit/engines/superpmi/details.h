/* The CSV that superpmi 9 and later write for -details. Columns are found by name. */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "jit/model/row.h"

/* The callback may take what the row owns. False, with *error set, stops the read. */
typedef bool (*details_row_fn)(struct row *row, void *data, GError **error);

/* Reads a file written with `jit_count` JITs (1 or 2), in its own order. With one, only SIDE_BASE
 * is filled; with two, a compared row is `changed` or `same` by superpmi's verdict. A line that
 * is torn becomes a `damaged` row whose note names the line. */
bool details_read(struct text csv, unsigned jit_count, details_row_fn on_row, void *data,
                  GError **error);

/* The row's context if that is from 1 to `count`; otherwise 0, as for a torn row without one. */
unsigned details_row_number(const struct row *row, unsigned count);
