#include "protocol/verdict.h"

#include "protocol/headline.h"
#include "protocol/statistics.h"

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"no diffs", "no data", "improved", "regressed", "mixed"};
    return names[verdict];
}

static enum move direction_of(const struct summary *summary, enum headline_metric metric,
                              bool estimated)
{
    /* Spills that became colder are a win, even if there are more of them. */
    if (metric == HEADLINE_SPILLS &&
        headline_is_known(summary, headline_of(HEADLINE_SPILL_WEIGHT, estimated)))
        metric = HEADLINE_SPILL_WEIGHT;
    struct tally tally = headline_tally(summary, headline_of(metric, estimated), OPTS_ALL);
    struct sums sums = tally_sums(&tally, SCOPE_DIFFS, MOVE_ANY);
    fixed signal =
        metric == HEADLINE_PERFSCORE ? percent_sign(sums_geomean(sums)) : sums_delta(sums);
    if (signal == 0)
        return MOVE_NONE;
    return signal < 0 ? MOVE_DOWN : MOVE_UP;
}

enum verdict verdict_of(const struct summary *summary)
{
    if (summary_compared_count(summary, SCOPE_ALL, OPTS_ALL) == 0)
        return VERDICT_NO_DATA;
    if (summary_compared_count(summary, SCOPE_DIFFS, OPTS_ALL) == 0)
        return VERDICT_NO_DIFFS;
    unsigned moves = 0;
    for (enum headline_metric metric = HEADLINE_SIZE; metric <= HEADLINE_SPILLS; metric++)
        moves |= direction_of(summary, metric, false) | direction_of(summary, metric, true);
    if ((moves & MOVE_EITHER) == MOVE_DOWN)
        return VERDICT_IMPROVED;
    return (moves & MOVE_EITHER) == MOVE_UP ? VERDICT_REGRESSED : VERDICT_MIXED;
}

enum verdict verdict_join(enum verdict one, enum verdict other)
{
    if (one != other && MIN(one, other) >= VERDICT_IMPROVED)
        return VERDICT_MIXED;
    return MAX(one, other);
}
