/* One metric, context by context, over those that both sides have. jit-analyze sums by name, which
 * lets changes cancel. */
#pragma once

#include "dashboards/jit_analyze/named_metric.h"
#include "dashboards/report/statistics.h"

struct by_context {
    const struct named_metric *metric;
    struct measure measure;
    struct tally tallies[SUMMARY_OPTS]; /* by row.minopts */
    struct spread spreads[SUMMARY_OPTS];
    struct tally tally; /* of both */
    struct spread spread;
    struct extremes extremes;
    GPtrArray *moved; /* of contexts */
    uint64_t compared;
    /* Contexts where only one PerfScore includes 0.1 a byte: their sums with that taken out. */
    struct sums across_forms;
    enum side older_side;
};

void by_context_init(struct by_context *by_context, const struct analysis *analysis,
                     const struct named_metric *metric, struct measure measure);
void by_context_fini(struct by_context *by_context);

/* Notes on the totals: a method that dominates them, and contexts that they leave out. */
void by_context_append_remarks(GString *out, const struct by_context *by_context);
/* Sum, geomean and median; and at most `most` names whose contexts moved both ways. */
void by_context_append_table(GString *out, const struct by_context *by_context, unsigned most);
