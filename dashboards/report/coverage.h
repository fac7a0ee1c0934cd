/* Whether enough of a collection was compared to judge it. docs/pull-requests.md states the rule;
 * change both together. */
#pragma once

#include "dashboards/report/report.h"

/* Which contexts count as covered, besides those that were compared. */
enum coverage_extra {
    COVERAGE_COMPARED_ONLY,
    COVERAGE_WITH_FAILED, /* for a gate on failures */
    COVERAGE_WITH_MISSED, /* for a gate on misses */
};

/* Why the collection cannot be judged, as "only 1 of 830 contexts could be compared"; or NULL. */
char *coverage_shortfall(const struct report_collection *collection, enum coverage_extra extra);

/* Warns of each collection with too little coverage, and marks it and its target as inconclusive.
 * Call this once the report has its totals. It does nothing to a partial report. */
void coverage_check(struct report *report);
/* The first shortfall, with its collection and target; or NULL. */
char *coverage_first_shortfall(const struct report *report);
