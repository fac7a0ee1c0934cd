/* Pairs the methods that share a name in two builds: overloads, or the lambdas of one method. An
 * edit adds and removes some, and keeps the others in their order. */
#pragma once

#include "jit/model/row.h"

#define LINEUP_NO_PARTNER UINT_MAX

struct lineup_member {
    uint64_t code; /* a hash that is equal for equal code */
    uint64_t size; /* in any unit */
};

/* Each side is an array of struct lineup_member, in the order of the source. Those with equal code
 * pair first, and those between them by their sizes. Returns the base's index for each of the diff,
 * or LINEUP_NO_PARTNER. */
unsigned *lineup_pair(const GArray *const sides[SIDE_COUNT]);
