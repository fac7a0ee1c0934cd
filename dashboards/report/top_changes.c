#include "dashboards/report/top_changes.h"

void top_changes_init(struct top_changes *top_changes)
{
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        for (int rose = 0; rose < 2; rose++) {
            top_changes->by_amount[headline][rose] =
                (struct ranking){.capacity = TOP_CHANGES_PER_LIST};
            top_changes->by_percent[headline][rose] =
                (struct ranking){.capacity = TOP_CHANGES_PER_LIST};
        }
}

void top_changes_fini(struct top_changes *top_changes)
{
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        for (int rose = 0; rose < 2; rose++) {
            ranking_fini(&top_changes->by_amount[headline][rose]);
            ranking_fini(&top_changes->by_percent[headline][rose]);
        }
}

void top_changes_offer(struct top_changes *top_changes, struct candidate *candidate,
                       const struct pair pairs[HEADLINE_COUNT], bool comes_first)
{
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++) {
        struct pair pair = pairs[headline];
        if (pair.base == pair.diff)
            continue;
        bool rose = pair.diff > pair.base;
        struct rank rank = {.preferred = comes_first, .amount = ABS(pair.diff - pair.base)};
        ranking_offer(&top_changes->by_amount[headline][rose], rank, candidate);
        rank.score = steepness(pair.base, pair.diff);
        ranking_offer(&top_changes->by_percent[headline][rose], rank, candidate);
    }
}
