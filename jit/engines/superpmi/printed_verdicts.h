/* The verdicts of `superpmi -a` before release 9, which prints them and has no -details file. */
#pragma once

#include "jit/engines/superpmi/transcript.h"

enum printed_verdict {
    PRINTED_NOT_COMPARED,
    PRINTED_SAME,
    PRINTED_DIFFERS,
};

/* One verdict for each context of a whole transcript; free the array with g_free(). NULL if the
 * lines for single contexts do not add up to superpmi's own count of diffs. */
enum printed_verdict *printed_verdicts_read(const struct transcript *transcript, GError **error);
