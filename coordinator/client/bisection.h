/* A binary search for the first JIT in a list that regresses one context. It does no I/O.
 *
 * Every search halves the list at the same places, so searches need the same JITs until their
 * results differ. The searches share their probes' results. */
#pragma once

#include <stdbool.h>

#include "base/fixed.h"

enum probe_result_kind {
    PROBE_UNTRIED,
    PROBE_GOOD,
    PROBE_BAD,
    PROBE_UNUSABLE, /* no usable result, so the search tries a neighbouring JIT */
};

/* One JIT's result for the context. */
struct probe_result {
    enum probe_result_kind kind;
    fixed figure;
};

struct bisection {
    /* The index of the first bad JIT is from `low` to `high`; an index equal to the number of JITs
     * means that none is bad. The two end up equal, unless the JITs between them were unusable. */
    unsigned low;
    unsigned high;
    bool is_done;
    unsigned next;  /* the JIT to probe next, unless the search is done */
    unsigned depth; /* halvings so far; probing for the shallowest search first shares the most */
};

/* Where the search stands, given a probe result for each JIT. */
struct bisection bisection_of(const struct probe_result *results, unsigned count);

/* Finds where a regression recedes: the first JIT that is good after a bad one, or has a lower
 * figure than the previous bad one. Returns `count` if there is none. */
unsigned bisection_first_fall(const struct probe_result *results, unsigned count);
