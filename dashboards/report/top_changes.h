/* The contexts with diffs that moved most, in a target or in one of its collections. */
#pragma once

#include "dashboards/report/headline.h"
#include "dashboards/report/ranking.h"

#define LEADERS_PER_LIST 20

/* Each list comes twice: for falls, then for rises. */
struct leaders {
    struct ranking by_amount[HEADLINE_RANKED_COUNT][2];
    struct ranking by_percent[HEADLINE_RANKED_COUNT][2];
};

void leaders_init(struct leaders *leaders);
void leaders_fini(struct leaders *leaders);
void leaders_offer(struct leaders *leaders, struct candidate *candidate,
                   const struct pair pairs[HEADLINE_COUNT]);
