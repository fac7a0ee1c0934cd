/* A table in plain text: the first column is set left and the others right. */
#pragma once

#include <glib.h>

#define COLUMNS_MAX 8

struct columns {
    unsigned count;
    GPtrArray *cells;
};

/* `titles` is "A|B|C". */
void columns_init(struct columns *columns, const char *titles);
/* Cells fill the rows from left to right. They are ASCII. */
void columns_add(struct columns *columns, const char *cell);
/* Appends the table, indented, and ends it. */
void columns_finish(struct columns *columns, GString *out);
