/* Remarks are sentences that warn when a total could mislead. */
#pragma once

#include "dashboards/report/statistics.h"
#include "protocol/results/summary.h"

/* The sentence is `before`, `method` and `after` joined. Only `method` is untrusted text, which the
 * view must escape. */
struct remark {
    char *before;
    const char *method; /* "" for none; otherwise borrowed from the extremes */
    char *after;
};

/* An empty array of struct remark. */
GArray *remarks_new(void);

/* Adds the remarks that apply to one measure: some estimates are unsure, one method dominates its
 * sum or its change, the sum and the geomean disagree, or part of the change is only in addresses.
 */
void remarks_add(GArray *remarks, struct measure measure, const struct tally *tally,
                 const struct extremes *extremes);

/* "the estimate is unsure in 3 of 58 contexts with diffs, which are left out" */
char *remarks_describe_unsure(const struct tally *tally);

/* The remarks on size, PerfScore and spills. */
GArray *remarks_of_summary(const struct summary *summary);

/* As one printable line. */
char *remark_text(const struct remark *remark);
