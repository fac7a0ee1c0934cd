/* Sentences that keep a total from misleading. */
#pragma once

#include "dashboards/report/statistics.h"
#include "protocol/results/summary.h"

/* It reads: before, method, after. Only the method is users' text, for the view to escape. */
struct remark {
    char *before;
    const char *method; /* "" if it names none; otherwise it belongs to the extremes */
    char *after;
};

/* An empty array of struct remark. */
GArray *remarks_new(void);

/* Adds what there is to say of one measure: that one method owns its sum or its change, that sum
 * and geomean disagree, or that some of the change is only addresses. */
void remarks_add(GArray *remarks, struct measure measure, const struct tally *tally,
                 const struct extremes *extremes);

/* Those of size, PerfScore and spills. */
GArray *remarks_of_summary(const struct summary *summary);

/* As one printable line. */
char *remark_text(const struct remark *remark);
