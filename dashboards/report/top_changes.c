#include "dashboards/report/top_changes.h"

void leaders_init(struct leaders *leaders)
{
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        for (int rose = 0; rose < 2; rose++) {
            leaders->by_amount[headline][rose] = (struct ranking){.capacity = LEADERS_PER_LIST};
            leaders->by_percent[headline][rose] = (struct ranking){.capacity = LEADERS_PER_LIST};
        }
}

void leaders_fini(struct leaders *leaders)
{
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        for (int rose = 0; rose < 2; rose++) {
            ranking_fini(&leaders->by_amount[headline][rose]);
            ranking_fini(&leaders->by_percent[headline][rose]);
        }
}

void leaders_offer(struct leaders *leaders, struct candidate *candidate,
                   const struct pair pairs[HEADLINE_COUNT])
{
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++) {
        struct pair pair = pairs[headline];
        if (pair.base == pair.diff)
            continue;
        bool rose = pair.diff > pair.base;
        struct rank rank = {.amount = ABS(pair.diff - pair.base)};
        ranking_offer(&leaders->by_amount[headline][rose], rank, candidate);
        rank.score = steepness(pair.base, pair.diff);
        ranking_offer(&leaders->by_percent[headline][rose], rank, candidate);
    }
}
