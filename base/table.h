/* CSV in and out, over libcsv. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#define TABLE_MAX_FIELDS 4096

/* `fields` holds `count` strings, valid during the call. To stop reading, set *error and return
 * false. */
typedef bool (*table_row_fn)(char **fields, unsigned count, void *data, GError **error);

/* Calls `on_row` for each row that is not blank. Spaces are kept. Malformed quoting is an
 * ERROR_INPUT that names the row. */
bool table_read(struct text csv, table_row_fn on_row, void *data, GError **error);

/* Appends a row that ends in LF, quoting the fields that need it. NULL is an empty field. */
void table_append_row(GString *out, const char *const *fields, unsigned count);

/* Whether a spreadsheet would run the text as a formula. A leading quote prevents that. */
bool table_looks_like_formula(const char *text);
/* A copy, with that quote if it is needed. */
char *table_defuse(const char *text);
