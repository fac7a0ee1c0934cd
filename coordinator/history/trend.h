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

    bool has_figures; /* it is one method's */
    double first;     /* the first of its figures that is not zero */
    double last;
};

/* Takes the next step, and returns whether it stands out. */
bool trend_step(struct trend *trend, double percent, double least_percent);
/* For one method, takes a step's own figures too. Returns whether its base is not where the last
 * step ended, as after a night that could not compare the method. */
bool trend_follow(struct trend *trend, double base, double diff);
/* An index that starts at 100. For a total it compounds the steps, so that it does not jump when
 * the collections change. For one method it follows the figure itself, since a step may be missing.
 */
double trend_level(const struct trend *trend);
