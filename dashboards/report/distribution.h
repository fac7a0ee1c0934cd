/* How far one measure moved in the contexts with diffs, as a histogram. */
#pragma once

#include "dashboards/report/headline.h"

#define DISTRIBUTION_BUCKETS 7

/* A zeroed struct is empty. */
struct distribution {
    uint64_t unchanged;
    uint64_t moved[2][DISTRIBUTION_BUCKETS]; /* falls, then rises; the smallest moves first */
};

/* Spills are bucketed by amount, since they are few and often start from zero. The other metrics
 * are bucketed by percent. */
bool distribution_is_by_amount(unsigned headline);
/* A bucket's lower bound. By percent, a rise from zero goes in the last bucket. */
unsigned distribution_edge(unsigned headline, unsigned bucket);
/* The bucket of a figure that moved. */
unsigned distribution_bucket(unsigned headline, struct pair pair);

void distribution_add(struct distribution *distribution, unsigned headline, struct pair pair);
