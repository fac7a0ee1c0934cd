/* Numbers as every view writes them, whatever the locale: 1,234, +12, -0.50%, n/a. */
#pragma once

#include "protocol/results/tally.h"

/* A short string that is returned by value, so that format_count(n).text can be used as an
 * argument. */
struct short_text {
    char text[256];
};

struct short_text short_text_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

struct short_text format_count(uint64_t count);
/* "1 context", "2 contexts" */
struct short_text format_count_of(uint64_t count, const char *noun);
/* "27 (0.01%)" */
struct short_text format_share(uint64_t part, uint64_t whole);

/* Scores, weights and fractions have two decimals, whole counts none. A delta always has a sign. */
struct short_text format_amount(fixed value, const char *metric);
struct short_text format_delta(fixed delta, const char *metric);
/* "-12/+12" */
struct short_text format_split(fixed fall, fixed rise, const char *metric);

/* A change too small to show keeps its sign: "-0.00%". */
struct short_text format_percent(struct percent percent);
struct short_text format_fine_percent(struct percent percent); /* four decimals */
/* "-25.00%", or "new" from a base of zero. */
struct short_text format_change(fixed base, fixed diff);

/* "Size", "PerfScore (est.)", "LoopsCloned" */
struct short_text format_measure(struct measure measure);
/* " (est.)" or "" */
const char *estimate_mark(struct measure measure);
