/* Finds the words that delimit listings, such as LISTING_HEADER. A Checked JIT quotes string
 * literals in its comments, and a literal may hold the same words. */
#pragma once

#include "base/text.h"

/* The first `mark` at or after `from` that is not in a quoted literal, or NULL. `text` should
 * start at the start of a line. */
const char *listing_find_mark(struct text text, const char *from, const char *mark);
const char *listing_find_last_mark(struct text text, const char *mark);

static inline bool listing_has_mark(struct text text, const char *mark)
{
    return listing_find_mark(text, text.data, mark) != NULL;
}
