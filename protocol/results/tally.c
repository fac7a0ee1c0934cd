#include "protocol/results/tally.h"

#include <math.h>

/* A millionth is too coarse for the log of a ratio near 1. */
#define MICRO 1e6

enum scope scope_of_status(enum status status)
{
    if (status == STATUS_SAME)
        return SCOPE_SAME;
    return status == STATUS_ADDRESS_ONLY ? SCOPE_ADDRESSES : SCOPE_DIFFS;
}

double tally_ratio(fixed base, fixed diff)
{
    return fixed_to_double(MAX(diff, FIXED_ONE)) / fixed_to_double(MAX(base, FIXED_ONE));
}

void sums_add(struct sums *into, const struct sums *from)
{
    into->count += from->count;
    into->base += from->base;
    into->diff += from->diff;
    into->micro_logs += from->micro_logs;
}

struct sums sums_of_pair(fixed base, fixed diff)
{
    struct sums pair = {.count = 1, .base = base, .diff = diff};
    if (diff != base)
        pair.micro_logs = fixed_from_double(log(tally_ratio(base, diff)) * MICRO);
    return pair;
}

void tally_add(struct tally *tally, enum status status, fixed base, fixed diff)
{
    struct sums pair = sums_of_pair(base, diff);
    enum move move = diff == base ? MOVE_NONE : diff < base ? MOVE_DOWN : MOVE_UP;
    sums_add(&tally->parts[__builtin_ctz(scope_of_status(status))][__builtin_ctz(move)], &pair);
}

void tally_merge(struct tally *into, const struct tally *from)
{
    for (int scope = 0; scope < TALLY_SCOPES; scope++)
        for (int move = 0; move < TALLY_MOVES; move++)
            sums_add(&into->parts[scope][move], &from->parts[scope][move]);
    FOR_EACH_SIDE (side)
        into->unpaired[side] += from->unpaired[side];
    into->unsure += from->unsure;
}

struct sums tally_sums(const struct tally *tally, enum scope scopes, enum move moves)
{
    struct sums sums = {0};
    for (int scope = 0; scope < TALLY_SCOPES; scope++)
        for (int move = 0; move < TALLY_MOVES; move++)
            if ((scopes & (1U << scope)) && (moves & (1U << move)))
                sums_add(&sums, &tally->parts[scope][move]);
    return sums;
}

struct percent percent_of_change(fixed base, fixed diff)
{
    if (base == 0)
        return (struct percent){.known = diff == 0};
    return (struct percent){true, 100 * fixed_to_double(diff - base) / fabs(fixed_to_double(base))};
}

struct percent sums_percent(struct sums sums)
{
    return sums.count ? percent_of_change(sums.base, sums.diff) : (struct percent){0};
}

struct percent sums_geomean(struct sums sums)
{
    if (sums.count == 0)
        return (struct percent){0};
    double mean_log = fixed_to_double(sums.micro_logs) / MICRO / (double)sums.count;
    return (struct percent){true, 100 * expm1(mean_log)};
}
