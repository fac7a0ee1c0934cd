/* Removes what a log has put before every line of a listing: a time stamp, a container's name, a
 * line number. The text before a header gives the pattern, in which any number matches any other.
 */
#pragma once

#include <glib.h>

#include "base/text.h"

/* Start it as all zeroes. */
struct line_prefix {
    GString *pattern; /* empty while lines have no prefix */
    bool confirmed;   /* the line after the header had the prefix too */
    GString *out;
};

/* Takes a file's whole lines, chunk by chunk. The result is valid until the next call. */
struct text line_prefix_strip(struct line_prefix *prefix, struct text lines);

static inline bool line_prefix_was_found(const struct line_prefix *prefix)
{
    return prefix->pattern != NULL;
}

/* Leaves it ready for another file. */
void line_prefix_fini(struct line_prefix *prefix);
