#include "coordinator/history/trend.h"

#include <glib.h>
#include <math.h>

/* Keeps the level finite, and able to recover from a figure of zero. */
#define LEAST_RATIO 1e-6
#define LOG_LEVEL_MAX 100.0

static int compare_sizes(const void *left, const void *right)
{
    double one = *(const double *)left;
    double other = *(const double *)right;
    return (one > other) - (one < other);
}

static double median_size(const struct trend *trend)
{
    struct trend sorted = *trend;
    unsigned count = MIN(trend->count, TREND_WINDOW);
    qsort(sorted.sizes, count, sizeof(double), compare_sizes);
    return count >= TREND_WINDOW_LEAST ? sorted.sizes[(count - 1) / 2] : 0;
}

bool trend_step(struct trend *trend, double percent, double least_percent)
{
    bool stands_out = fabs(percent) >= MAX(least_percent, TREND_FACTOR * median_size(trend));
    trend->sizes[trend->count++ % TREND_WINDOW] = fabs(percent);
    trend->log_level += log(MAX(1 + percent / 100, LEAST_RATIO));
    return stands_out;
}

bool trend_follow(struct trend *trend, double base, double diff)
{
    bool follows_gap = trend->has_figures && base != trend->last;
    trend->has_figures = true;
    if (trend->first == 0)
        trend->first = base != 0 ? base : diff;
    trend->last = diff;
    return follows_gap;
}

double trend_level(const struct trend *trend)
{
    if (trend->first != 0)
        return 100 * trend->last / trend->first;
    return 100 * exp(MIN(trend->log_level, LOG_LEVEL_MAX));
}
