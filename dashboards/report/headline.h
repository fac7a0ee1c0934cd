/* Headline metrics are those that a report covers in full. Any other metric gets one line in a
 * table. */
#pragma once

#include "protocol/results/summary.h"

enum headline_metric {
    HEADLINE_SIZE,
    HEADLINE_PERFSCORE,
    HEADLINE_SPILLS,
    /* From here on they have statistics, but no tables by collection, lists or examples. */
    HEADLINE_SPILL_WEIGHT,
    HEADLINE_INSTRUCTIONS,
    HEADLINE_METRIC_COUNT,
};

/* A "headline" is an index for one of these measures: twice the metric, plus one if it is
 * estimated. */
#define HEADLINE_COUNT (2 * HEADLINE_METRIC_COUNT)
#define HEADLINE_RANKED_COUNT (2 * HEADLINE_SPILL_WEIGHT)

struct pair {
    bool known;
    fixed base;
    fixed diff;
};

static inline unsigned headline_of(enum headline_metric metric, bool estimated)
{
    return 2 * metric + estimated;
}

static inline enum headline_metric headline_metric(unsigned headline)
{
    return headline / 2;
}

struct measure headline_measure(unsigned headline);
bool metric_is_headline(const char *metric);

struct tally headline_tally(const struct summary *summary, unsigned headline, enum opts opts);
/* Whether any context has this measure on both sides. */
bool headline_is_known(const struct summary *summary, unsigned headline);
/* Fills `pairs` with the row's base and diff figures for every headline. An unsure estimate
 * is left unknown. */
void headline_pairs(const struct row *row, struct pair pairs[HEADLINE_COUNT]);
