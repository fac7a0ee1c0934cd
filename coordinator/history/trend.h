/* Tracks one figure's nightly changes (steps), and flags the unusual ones. */
#pragma once

#include <stdbool.h>

#define TREND_WINDOW 30
#define TREND_WINDOW_LEAST 5 /* with fewer steps, the median is not used */
/* A step stands out if it is this many times the median of the steps in the window before it. */
#define TREND_FACTOR 5
/* A step must also be at least this large, for a total or for one method. */
#define TREND_LEAST_TOTAL_PERCENT 0.1
#define TREND_LEAST_METHOD_PERCENT 5.0

/* Start from a zeroed struct. */
struct trend {
    double sizes[TREND_WINDOW]; /* of the latest steps, as a ring */
    unsigned count;
    double log_level;
};

/* Takes the next step, and returns whether it stands out. */
bool trend_step(struct trend *trend, double percent, double least_percent);
/* An index that starts at 100 and compounds the steps. Unlike a raw total, it does not jump when
 * the collections change. */
double trend_level(const struct trend *trend);
