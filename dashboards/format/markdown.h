/* Writes GitHub's Markdown, with the collapsed sections and colours of an asmdiffs report. */
#pragma once

#include "dashboards/format/format.h"

#define COLOUR_BETTER "green"
#define COLOUR_WORSE "red"
#define COLOUR_SAME "blue"
#define COLOUR_COUNT "#1460aa"
#define COLOUR_MISSED "#d35400"

struct markdown {
    GString *out;
    bool colour; /* GitHub drops colours, so a comment need not spend its room on them */
};

/* Appends markup, without escaping. */
void markdown_printf(struct markdown *md, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends untrusted text, escaped so that it reads as given in a paragraph, a table cell or a
 * <summary>. */
void markdown_text(struct markdown *md, const char *text);
/* The same inside <code>, where GitHub also leaves @names, #numbers and :emoji: alone. */
void markdown_code(struct markdown *md, const char *text);
/* A fenced block that nothing in `lines` can close. */
void markdown_fence(struct markdown *md, const char *language, const char *lines);

struct short_text markdown_coloured(const struct markdown *md, const char *colour,
                                    struct short_text words);
/* Green if it starts with a minus, red with a plus; zero and n/a stay plain. */
struct short_text markdown_signed(const struct markdown *md, struct short_text words);

/* A collapsed section. For a title that needs escaping, replace markdown_open() with
 * markdown_begin_title(), the title and markdown_end_title(). */
void markdown_open(struct markdown *md, const char *title);
void markdown_begin_title(struct markdown *md);
void markdown_end_title(struct markdown *md);
void markdown_close(struct markdown *md);

/* `titles` is "A|B|C". The first `text_columns` columns are left-aligned, the rest
 * right-aligned. */
void markdown_header(struct markdown *md, const char *titles, unsigned text_columns);
/* markdown_row() starts a row, with `text` escaped as its first cell. Add cells, then end the
 * row. */
void markdown_row(struct markdown *md, const char *text);
void markdown_cell(struct markdown *md, struct short_text words);
void markdown_code_cell(struct markdown *md, const char *text); /* empty for NULL */
void markdown_end_row(struct markdown *md);
