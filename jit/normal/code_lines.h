/* The part of the normaliser that rewrites instructions and read-only data. */
#pragma once

#include "jit/normal/normaliser_state.h"

/* `after` stands after the line. */
void code_lines_read_instruction(struct normaliser *normaliser, const struct listing_line *line,
                                 const struct listing_cursor *after);
void code_lines_read_data(struct normaliser *normaliser, const struct listing_line *line);
/* Ends a run of movz and movk. If they formed an address, one line replaces them, since their
 * number depends on its value. */
void code_lines_finish_move(struct normaliser *normaliser);
