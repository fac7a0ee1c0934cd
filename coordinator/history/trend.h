/* Follows the steps of one figure from night to night, and tells which stand out. */
#pragma once

#include <stdbool.h>

#define TREND_WINDOW 30
#define TREND_WINDOW_LEAST 5 /* fewer steps say nothing of what is usual */
/* A step stands out if it is this many times the median of the steps in the window before it. */
#define TREND_FACTOR 5
/* It must also reach these. */
#define TREND_LEAST_TOTAL_PERCENT 0.1
#define TREND_LEAST_METHOD_PERCENT 5.0

/* All zeroes is the start. */
struct trend {
    double sizes[TREND_WINDOW]; /* of the latest steps, as a ring */
    unsigned count;
    double log_level;
};

/* Takes the next step, and returns whether it stands out. */
bool trend_step(struct trend *trend, double percent, double least_percent);
/* The steps so far compounded, from 100. Unlike a sum, it stays put when the corpus changes. */
double trend_level(const struct trend *trend);
