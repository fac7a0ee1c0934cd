/* Statistics of a measure: its sum, geomean and median, and whether one method dominates them. Give
 * each pair to tally_add(), extremes_add() and spread_add() first. */
#pragma once

#include "protocol/results/extremes.h"

/* The ratios of the pairs that moved, for medians: four bytes a pair. A zeroed struct is empty. */
struct spread {
    GArray *ratios[TALLY_SCOPES][2]; /* falls, then rises */
};

struct statistics {
    struct sums sums;
    struct sums falls;
    struct sums rises;
    struct percent change; /* of the sum */
    struct percent geomean;
    struct percent median; /* unknown if it lies among pairs that the spread was not given */
};

/* Why the sum over a measure may mislead. */
struct caveats {
    /* Sum and geomean over the contexts with diffs point opposite ways. */
    bool disagree;
    /* The method that moved furthest in the direction of the sum. NULL unless it moved more than
     * all the others together, or `disagree` is set. */
    const struct mover *owner;
    /* The method that is more than half of the base's sum, or NULL. */
    const struct mover *heavyweight;
};

void spread_add(struct spread *spread, enum status status, fixed base, fixed diff);
void spread_fini(struct spread *spread);

/* `spread` may be NULL. */
struct statistics statistics_of(const struct tally *tally, const struct spread *spread,
                                enum scope scopes);
/* The result points into `extremes`. */
struct caveats caveats_of(const struct tally *tally, const struct extremes *extremes);

/* -1, 0 or 1. What is unknown, or would print as 0.00%, is 0. */
int percent_sign(struct percent percent);
