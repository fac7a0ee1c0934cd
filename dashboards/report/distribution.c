#include "dashboards/report/distribution.h"

bool distribution_is_by_amount(unsigned headline)
{
    return headline_metric(headline) == HEADLINE_SPILLS;
}

unsigned distribution_edge(unsigned headline, unsigned bucket)
{
    static const unsigned percents[DISTRIBUTION_BUCKETS] = {0, 1, 2, 5, 10, 20, 50};
    static const unsigned amounts[DISTRIBUTION_BUCKETS] = {1, 2, 3, 5, 10, 20, 50};
    return distribution_is_by_amount(headline) ? amounts[bucket] : percents[bucket];
}

unsigned distribution_bucket(unsigned headline, struct pair pair)
{
    fixed hundred_units = distribution_is_by_amount(headline) ? fixed_from_int(100) : pair.base;
    unsigned bucket = DISTRIBUTION_BUCKETS - 1;
    while (bucket > 0 &&
           100 * ABS(pair.diff - pair.base) < hundred_units * distribution_edge(headline, bucket))
        bucket--;
    return bucket;
}

void distribution_add(struct distribution *distribution, unsigned headline, struct pair pair)
{
    if (pair.known && pair.base == pair.diff)
        distribution->unchanged++;
    else if (pair.known)
        distribution->moved[pair.diff > pair.base][distribution_bucket(headline, pair)]++;
}
