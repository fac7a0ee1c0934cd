/* A tally holds the exact sums of one measure over (base, diff) pairs, from which the statistics
 * are computed. */
#pragma once

#include "jit/model/row.h"

/* What a tally adds up. Printed and estimated figures of a metric are two measures. */
struct measure {
    const char *metric;
    bool estimated;
};

/* How a context's listings compare, as bit flags. */
enum scope {
    SCOPE_DIFFS = 1,     /* `changed` and `gc-only`: the contexts with diffs */
    SCOPE_ADDRESSES = 2, /* `address-only`: the change is real, but not caused by the JIT */
    SCOPE_SAME = 4,      /* `same`: a counter, such as the JIT's memory, can still move */
    SCOPE_CODEGEN = SCOPE_DIFFS | SCOPE_SAME,
    SCOPE_ALL = 7,
};

/* Which way a context's figure moved, as bit flags. */
enum move {
    MOVE_DOWN = 1,
    MOVE_UP = 2,
    MOVE_NONE = 4,
    MOVE_EITHER = MOVE_DOWN | MOVE_UP,
    MOVE_ANY = 7,
};

#define TALLY_SCOPES 3
#define TALLY_MOVES 3

struct sums {
    uint64_t count;
    fixed base;
    fixed diff;
    fixed micro_logs; /* the sum of ln(tally_ratio()), times a million */
};

/* A zeroed struct is empty. */
struct tally {
    struct sums parts[TALLY_SCOPES][TALLY_MOVES];
    /* The sum of each side's figures that the other side lacks. These are in none of the parts. */
    fixed unpaired[SIDE_COUNT];
    uint64_t unsure; /* how many pairs were left out as unsure estimates */
};

/* A relative change. It is unknown over no contexts, and from a base of zero. */
struct percent {
    bool known;
    double value;
};

/* `status` is one for which status_is_compared(). */
enum scope scope_of_status(enum status status);

void tally_add(struct tally *tally, enum status status, fixed base, fixed diff);
void tally_merge(struct tally *into, const struct tally *from);
struct sums tally_sums(const struct tally *tally, enum scope scopes, enum move moves);

/* diff/base for geomeans and medians. As in an asmdiffs report, a figure below 1 counts as 1. */
double tally_ratio(fixed base, fixed diff);

struct sums sums_of_pair(fixed base, fixed diff);
void sums_add(struct sums *into, const struct sums *from);

static inline fixed sums_delta(struct sums sums)
{
    return sums.diff - sums.base;
}

/* The change of the sum, and the geomean of the changes. */
struct percent sums_percent(struct sums sums);
struct percent sums_geomean(struct sums sums);
/* Zero to zero is 0%. */
struct percent percent_of_change(fixed base, fixed diff);
