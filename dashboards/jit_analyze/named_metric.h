/* jit-analyze's twelve metrics. */
#pragma once

#include "dashboards/report/headline.h"
#include "jit/analysis/analysis.h"

#define NAMED_METRIC_COUNT 12

struct named_metric {
    const char *name; /* as --metrics takes it */
    const char *title;
    const char *unit;
    const char *metric;     /* jitfarm's name for it */
    const char *printed_by; /* the JIT and options that print it */
};

extern const struct named_metric named_metrics[NAMED_METRIC_COUNT];

/* The error lists the names there are. */
const struct named_metric *named_metric_find(const char *name, GError **error);
bool named_metric_can_be_estimated(const struct named_metric *metric);
/* The printed figures, unless estimates are all that the contexts have on both sides. */
struct measure named_metric_measure(const struct named_metric *metric,
                                    const struct analysis *analysis);
/* Without separators, and for PerfScore with two decimals. */
struct fixed_text named_metric_format(const struct named_metric *metric, fixed value);

/* Unknown if a side that has the context lacks the figure. A side without it counts as 0. */
struct pair named_metric_pair(const struct row *row, struct measure measure);
