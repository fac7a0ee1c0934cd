/* A table of untrusted text, for a terminal or for Markdown. */
#pragma once

#include "dashboards/format/markdown.h"

struct text_table;

/* `titles` is "A|>B|C", where > right-aligns a column. Put a column that may be wide last. */
struct text_table *text_table_new(const char *titles);
void text_table_free(struct text_table *table);

/* Copies a cell for each column. NULL is an empty one. */
void text_table_add(struct text_table *table, const char *const *cells);

/* A table with no rows appends nothing. */
void text_table_append_text(const struct text_table *table, GString *out);
/* The same, with `indent` before every line. */
void text_table_append_indented(const struct text_table *table, const char *indent, GString *out);
/* Left-aligned columns are shown as code. */
void text_table_append_markdown(const struct text_table *table, struct markdown *md);
