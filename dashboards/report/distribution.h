/* How far one measure moved in the contexts with diffs, as a histogram. */
#pragma once

#include "dashboards/report/headline.h"

#define DISTRIBUTION_BUCKETS 7

/* All zeroes is empty. */
struct distribution {
    uint64_t unchanged;
    uint64_t moved[2][DISTRIBUTION_BUCKETS]; /* falls, then rises; the smallest moves first */
};

/* Spills are few and often start from none, so they go by amount; the rest go by percent. */
bool distribution_is_by_amount(unsigned headline);
/* The least move that a bucket holds. A rise from zero is past every percentage. */
unsigned distribution_edge(unsigned headline, unsigned bucket);

void distribution_add(struct distribution *distribution, unsigned headline, struct pair pair);
