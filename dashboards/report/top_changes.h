/* The contexts with diffs that moved most, in a target or in one of its collections. */
#pragma once

#include "dashboards/report/headline.h"
#include "dashboards/report/ranking.h"

#define TOP_CHANGES_PER_LIST 20

/* Each list comes twice: for falls, then for rises. */
struct top_changes {
    struct ranking by_amount[HEADLINE_RANKED_COUNT][2];
    struct ranking by_percent[HEADLINE_RANKED_COUNT][2];
};

void top_changes_init(struct top_changes *top_changes);
void top_changes_fini(struct top_changes *top_changes);
void top_changes_offer(struct top_changes *top_changes, struct candidate *candidate,
                       const struct pair pairs[HEADLINE_COUNT], bool comes_first);
