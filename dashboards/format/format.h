/* Numbers as every view writes them, whatever the locale: 1,234, +12, -0.50%, n/a. */
#pragma once

#include "protocol/results/tally.h"

/* Returned by value, so that phrase_count(n).text can stand in an argument list. */
struct phrase {
    char text[256];
};

struct phrase phrase_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

struct phrase phrase_count(uint64_t count);
/* "1 context", "2 contexts" */
struct phrase phrase_count_of(uint64_t count, const char *noun);
/* "27 (0.01%)" */
struct phrase phrase_share(uint64_t part, uint64_t whole);

/* Scores and weights have two decimals, counts none. A delta always has a sign. */
struct phrase phrase_amount(fixed value, const char *metric);
struct phrase phrase_delta(fixed delta, const char *metric);
/* "-12/+12" */
struct phrase phrase_split(fixed fall, fixed rise, const char *metric);

/* A change too small to show keeps its sign: "-0.00%". */
struct phrase phrase_percent(struct percent percent);
struct phrase phrase_fine_percent(struct percent percent); /* four decimals */
/* "-25.00%", or "new" from a base of zero. */
struct phrase phrase_change(fixed base, fixed diff);

/* "Size", "PerfScore (est.)", "LoopsCloned" */
struct phrase phrase_measure(struct measure measure);
/* " (est.)" or "" */
const char *estimate_mark(struct measure measure);
