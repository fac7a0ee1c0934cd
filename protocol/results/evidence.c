#include "protocol/results/evidence.h"

#include <math.h>
#include <stdlib.h>

/* Of any false `faster` or `slower` in a whole run. */
#define RUN_RISK 0.05
#define ROUNDS_FOR_A_FINDING 4
/* More, since a process now and then settles into other code, which a few would not show. */
#define ROUNDS_FOR_NO_CHANGE 6
/* One round in this many is trimmed from each end, so that a stray process widens no interval. */
#define TRIM_DIVISOR 8
#define BISECTIONS 60
/* It keeps the ends of an interval finite. */
#define MARGIN_MAX 30

/* The probability that |t| is below sqrt(degrees) * tan(angle): Abramowitz and Stegun, 26.7.3. */
static double probability_within(double angle, unsigned degrees)
{
    bool is_odd = degrees % 2;
    double sum = 0;
    double term = is_odd ? cos(angle) : 1;
    for (unsigned power = is_odd; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (power + 1) / (power + 2);
    }
    return is_odd ? 2 / G_PI * (angle + sin(angle) * sum) : sin(angle) * sum;
}

double evidence_critical_t(double risk, unsigned degrees)
{
    double low = 0;
    double high = G_PI / 2;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(probability_within(middle, degrees) < 1 - risk ? &low : &high) = middle;
    }
    return sqrt(degrees) * tan(low);
}

static int by_value(const void *left, const void *right)
{
    double one = *(const double *)left;
    double other = *(const double *)right;
    return (one > other) - (one < other);
}

void evidence_time_round(struct round *round, const GArray *const iterations_ns[SIDE_COUNT])
{
    unsigned count = MIN(iterations_ns[SIDE_BASE]->len, iterations_ns[SIDE_DIFF]->len);
    g_autofree double *ratios = g_new(double, count);
    g_autofree double *levels = g_new(double, count);
    for (unsigned i = 0; i < count; i++) {
        double base = g_array_index(iterations_ns[SIDE_BASE], double, i);
        double diff = g_array_index(iterations_ns[SIDE_DIFF], double, i);
        ratios[i] = diff / base;
        levels[i] = sqrt(base * diff);
    }
    qsort(ratios, count, sizeof *ratios, by_value);
    qsort(levels, count, sizeof *levels, by_value);
    double ratio = sqrt(ratios[(count - 1) / 2] * ratios[count / 2]);
    /* The lower quartile, since whatever else runs on the machine only ever adds time. */
    round->ns[SIDE_BASE] = levels[count / 4] / sqrt(ratio);
    round->ns[SIDE_DIFF] = levels[count / 4] * sqrt(ratio);
}

/* Of the logarithm of the ratio. */
struct interval {
    double middle;
    double margin;
};

/* Tukey and McLaughlin's interval for a trimmed mean. It needs two rounds. */
static struct interval interval_of(const struct round *rounds, unsigned count, double risk)
{
    g_autofree double *logs = g_new(double, count);
    for (unsigned i = 0; i < count; i++)
        logs[i] = log(rounds[i].ns[SIDE_DIFF] / rounds[i].ns[SIDE_BASE]);
    qsort(logs, count, sizeof *logs, by_value);
    unsigned trimmed = count / TRIM_DIVISOR;
    unsigned kept = count - 2 * trimmed;
    double least = logs[trimmed];
    double most = logs[count - 1 - trimmed];
    double kept_sum = 0;
    for (unsigned i = trimmed; i < count - trimmed; i++)
        kept_sum += logs[i];
    double clamped_mean = (kept_sum + trimmed * (least + most)) / count;
    double squares = 0;
    for (unsigned i = 0; i < count; i++)
        squares += pow(CLAMP(logs[i], least, most) - clamped_mean, 2);
    return (struct interval){kept_sum / kept, evidence_critical_t(risk, kept - 1) *
                                                  sqrt(squares / ((double)kept * (kept - 1)))};
}

/* 1 for slower and -1 for faster, if the interval is clear of no change and its middle is past the
 * threshold. */
static int direction_of(struct interval interval, double bound)
{
    if (fabs(interval.middle) <= MAX(interval.margin, bound))
        return 0;
    return interval.middle > 0 ? 1 : -1;
}

/* A finding is picked because it looked large, so only the rounds after it can confirm it. Each
 * look at those gets a share of the risk; the shares 1/2, 1/6, 1/12 and so on add up to 1. */
static int confirmed_direction(const struct round *rounds, unsigned count, double risk,
                               double bound)
{
    for (unsigned found = ROUNDS_FOR_A_FINDING; found + ROUNDS_FOR_A_FINDING <= count; found += 2) {
        int direction = direction_of(interval_of(rounds, found, RUN_RISK), bound);
        if (direction == 0)
            continue;
        unsigned look = (count - found - ROUNDS_FOR_A_FINDING) / 2 + 1;
        /* Twice, since only one side of the interval is used. */
        double share = 2 * risk / ((double)look * (look + 1));
        struct interval fresh = interval_of(rounds + found, count - found, share);
        return direction_of(fresh, 0) == direction ? direction : 0;
    }
    return 0;
}

struct evidence evidence_weigh(const struct round *rounds, unsigned count,
                               struct evidence_rules rules)
{
    struct evidence evidence = {.status = BENCHMARK_INCONCLUSIVE};
    if (count < ROUNDS_FOR_A_FINDING)
        return evidence;
    double risk = RUN_RISK / rules.benchmarks;
    double bound = log1p(rules.threshold);
    struct interval all = interval_of(rounds, count, risk);
    double margin = MIN(all.margin, MARGIN_MAX);
    evidence.ratio =
        (struct ratio){exp(all.middle), exp(all.middle - margin), exp(all.middle + margin)};
    int direction = direction_of(all, bound);
    if (count >= ROUNDS_FOR_NO_CHANGE && fabs(all.middle) + all.margin <= bound)
        evidence.status = BENCHMARK_NO_CHANGE;
    else if (direction != 0 && confirmed_direction(rounds, count, risk, bound) == direction)
        evidence.status = direction > 0 ? BENCHMARK_SLOWER : BENCHMARK_FASTER;
    return evidence;
}
