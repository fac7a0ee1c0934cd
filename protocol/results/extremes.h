/* The methods that stand out in one measure, such as the largest rise. The result does not depend
 * on the order in which methods are added. */
#pragma once

#include "protocol/results/tally.h"

/* A method that differs only in addresses counts for EXTREME_HEAVIEST alone. */
enum extreme {
    EXTREME_HEAVIEST,      /* the largest base figure */
    EXTREME_LARGEST_FALL,  /* by amount */
    EXTREME_LARGEST_RISE,  /* by amount */
    EXTREME_STEEPEST_RISE, /* relative to its base; a rise from zero is the steepest */
    EXTREME_COUNT,
};

struct mover {
    char *method; /* NULL if no pair qualifies */
    fixed base;
    fixed diff;
};

/* A zeroed struct is empty. */
struct extremes {
    struct mover movers[EXTREME_COUNT];
};

void extremes_add(struct extremes *extremes, enum status status, const char *method, fixed base,
                  fixed diff);
void extremes_merge(struct extremes *into, const struct extremes *from);
void extremes_fini(struct extremes *extremes);

/* The size of a change relative to its base, for ranking. From a base of zero it is huge but
 * finite. */
double steepness(fixed base, fixed diff);
