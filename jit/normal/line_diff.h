/* Which lines of two texts differ, by libgit2. */
#pragma once

#include "jit/model/row.h"

/* A unified diff's hunk, or with no context a bare edit. Lines count from 0. */
struct line_hunk {
    unsigned first[SIDE_COUNT];
    unsigned count[SIDE_COUNT];
};

/* `origin` is '-', '+' or ' '. `index` is the line's number: in the base for '-', else in the diff.
 */
typedef void (*line_diff_line_fn)(char origin, unsigned index, struct text line, void *data);
typedef void (*line_diff_hunk_fn)(const struct line_hunk *hunk, void *data);

/* `on_line` may be NULL. */
void line_diff(const struct text texts[SIDE_COUNT], unsigned context_lines,
               line_diff_hunk_fn on_hunk, line_diff_line_fn on_line, void *data);

/* The edits that turn the base into the diff, in order, as struct line_hunk. */
GArray *line_diff_edits(const struct text texts[SIDE_COUNT]);
