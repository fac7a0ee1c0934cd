/* A gate is a limit on how much worse a result may be. docs/pull-requests.md describes the syntax:
 * METRIC[=LIMIT[%]][,by=HOW][,target=T][,collection=C]. */
#pragma once

#include "dashboards/report/report.h"

#define GATE_FAILURES "failures"
#define GATE_MISSES "misses"

enum gate_statistic {
    GATE_SUM,
    GATE_GEOMEAN, /* over the contexts with diffs */
    GATE_GEOMEAN_ALL,
    GATE_WORST,
    GATE_STATISTIC_COUNT,
};

struct gate {
    char *text; /* as the user wrote it */
    char *metric;
    enum gate_statistic statistic;
    fixed limit;
    bool is_percent;
    char *target;     /* a glob; NULL for every target */
    char *collection; /* a glob, whose matches are judged one by one; NULL for their total */
};

/* An array of struct gate. `texts` may be NULL. A malformed gate is an ERROR_INPUT. */
GArray *gates_parse(GStrv texts, GError **error);

/* Adds a notice for each gate in each target or collection where it applies. A gate that cannot be
 * checked counts as crossed, unless a partial report just lacks its metric so far. */
void gates_check(const GArray *gates, struct report *report);

/* Sets *passes if nothing failed and no gate was crossed. It is an error if listings were lost, if
 * there were no contexts, or if an unfinished run has gates. */
bool gates_judge(const struct report *report, bool has_gates, bool *passes, GError **error);
