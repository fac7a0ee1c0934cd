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

/* Markup, as it stands. */
void markdown_printf(struct markdown *md, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Users' text, which reads exactly as given in a paragraph, a table cell and a <summary>. */
void markdown_text(struct markdown *md, const char *text);
/* The same in code type, where GitHub also leaves @names, #numbers and :emoji: alone. */
void markdown_code(struct markdown *md, const char *text);
/* A fenced block that nothing in `lines` can close. */
void markdown_fence(struct markdown *md, const char *language, const char *lines);

struct short_text markdown_coloured(const struct markdown *md, const char *colour,
                                    struct short_text words);
/* Green if it starts with a minus, red with a plus; zero and n/a stay plain. */
struct short_text markdown_signed(const struct markdown *md, struct short_text words);

/* A collapsed section. A title that holds users' text is written between the two halves. */
void markdown_open(struct markdown *md, const char *title);
void markdown_begin_title(struct markdown *md);
void markdown_end_title(struct markdown *md);
void markdown_close(struct markdown *md);

/* `titles` is "A|B|C". The first `text_columns` are set left, the rest right. */
void markdown_header(struct markdown *md, const char *titles, unsigned text_columns);
/* A row is begun with users' text, continued with cells, and ended. */
void markdown_row(struct markdown *md, const char *text);
void markdown_cell(struct markdown *md, struct short_text words);
void markdown_code_cell(struct markdown *md, const char *text); /* empty for NULL */
void markdown_end_row(struct markdown *md);
