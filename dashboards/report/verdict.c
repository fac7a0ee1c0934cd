#include "dashboards/report/verdict.h"

#include "dashboards/report/headline.h"
#include "dashboards/report/statistics.h"

/* An estimate that moves by less than this decides nothing. */
#define SCORE_NOISE_PERCENT 0.1
#define SUM_NOISE_PERCENT 1

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"no diffs", "no data", "improved", "regressed", "mixed"};
    return names[verdict];
}

static enum move direction_of(const struct summary *summary, enum headline_metric metric,
                              bool estimated)
{
    struct tally tally = headline_tally(summary, headline_of(metric, estimated), OPTS_ALL);
    struct sums sums = tally_sums(&tally, SCOPE_DIFFS, MOVE_ANY);
    if (metric == HEADLINE_PERFSCORE) {
        struct percent change = sums_geomean(sums);
        if (percent_sign(change) == 0 || (estimated && ABS(change.value) < SCORE_NOISE_PERCENT))
            return MOVE_NONE;
        return change.value < 0 ? MOVE_DOWN : MOVE_UP;
    }
    fixed delta = sums_delta(sums);
    if (delta == 0 || (estimated && ABS(delta) < sums.base / 100 * SUM_NOISE_PERCENT))
        return MOVE_NONE;
    return delta < 0 ? MOVE_DOWN : MOVE_UP;
}

enum move verdict_signal(const struct summary *summary, unsigned headline)
{
    enum headline_metric metric = headline_metric(headline);
    bool estimated = headline_measure(headline).estimated;
    /* Spill weight, where it is known, overrides the count: more spills in colder code can be a
     * win. */
    bool is_outweighed = metric == HEADLINE_SPILLS &&
                         headline_is_known(summary, headline_of(HEADLINE_SPILL_WEIGHT, estimated));
    if (is_outweighed || metric == HEADLINE_INSTRUCTIONS)
        return MOVE_NONE;
    return direction_of(summary, metric, estimated);
}

enum verdict verdict_of(const struct summary *summary)
{
    if (summary->is_inconclusive || summary_compared_count(summary, SCOPE_ALL, OPTS_ALL) == 0)
        return VERDICT_NO_DATA;
    if (summary_compared_count(summary, SCOPE_DIFFS, OPTS_ALL) == 0)
        return VERDICT_NO_DIFFS;
    unsigned moves = 0;
    for (unsigned headline = 0; headline < HEADLINE_COUNT; headline++)
        moves |= verdict_signal(summary, headline);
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
