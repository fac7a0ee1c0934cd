#include "dashboards/report/headline.h"

static const char *const metrics[HEADLINE_METRIC_COUNT] = {
    METRIC_BYTES, METRIC_PERFSCORE, METRIC_SPILLS, METRIC_SPILL_WEIGHT, METRIC_INSTRUCTIONS,
};

struct measure headline_measure(unsigned headline)
{
    return (struct measure){metrics[headline_metric(headline)], headline % 2};
}

bool metric_is_headline(const char *metric)
{
    for (int i = 0; i < HEADLINE_METRIC_COUNT; i++)
        if (strcmp(metrics[i], metric) == 0)
            return true;
    return false;
}

struct tally headline_tally(const struct summary *summary, unsigned headline, enum opts opts)
{
    return summary_tally(summary, headline_measure(headline), opts);
}

bool headline_is_known(const struct summary *summary, unsigned headline)
{
    struct tally tally = headline_tally(summary, headline, OPTS_ALL);
    return tally_sums(&tally, SCOPE_ALL, MOVE_ANY).count > 0;
}

void headline_pairs(const struct row *row, struct pair pairs[HEADLINE_COUNT])
{
    memset(pairs, 0, HEADLINE_COUNT * sizeof *pairs);
    for (int i = 0; i < HEADLINE_METRIC_COUNT && status_is_compared(row->status); i++) {
        const struct figure *base = metrics_find(&row->sides[SIDE_BASE].metrics, metrics[i]);
        const struct figure *diff = metrics_find(&row->sides[SIDE_DIFF].metrics, metrics[i]);
        if (base && diff && base->estimated == diff->estimated && !base->unsure && !diff->unsure)
            pairs[headline_of(i, base->estimated)] = (struct pair){true, base->value, diff->value};
    }
}
