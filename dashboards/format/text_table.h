/* A table of users' text, for a terminal or for Markdown. */
#pragma once

#include "dashboards/format/markdown.h"

struct grid;

/* `titles` is "A|>B|C", where > sets a column right. Put what may be long last. */
struct grid *grid_new(const char *titles);
void grid_free(struct grid *grid);

/* Copies a cell for each column. NULL is an empty one. */
void grid_add(struct grid *grid, const char *const *cells);

/* A table with no rows appends nothing. */
void grid_append_text(const struct grid *grid, GString *out);
/* The same, with `indent` before every line. */
void grid_append_indented(const struct grid *grid, const char *indent, GString *out);
/* The columns that are set left are in code type. */
void grid_append_markdown(const struct grid *grid, struct markdown *md);
