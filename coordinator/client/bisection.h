/* The search for the first JIT of a list that regresses one context. It is pure.
 *
 * Every search halves the list at the same places, so that searches ask for the same JITs for as
 * long as they agree; and each is told what was seen for the others' sake. */
#pragma once

#include <stdbool.h>

#include "base/fixed.h"

enum probe_result_kind {
    PROBE_UNTRIED,
    PROBE_GOOD,
    PROBE_BAD,
    PROBE_UNUSABLE, /* this JIT did not compile it, so its neighbours must tell */
};

/* What one JIT made of the context. */
struct probe_result {
    enum probe_result_kind kind;
    fixed figure;
};

struct bisection {
    /* The first bad JIT is from `low` to `high`, where the count of JITs stands for none. The two
     * are equal at the end, unless the JITs between were unusable. */
    unsigned low;
    unsigned high;
    bool is_done;
    unsigned next;  /* if it is not done, the JIT that it needs */
    unsigned depth; /* the halvings before that: serve the shallowest first, to share the most */
};

/* Where the search stands, given a probe result for each JIT. */
struct bisection bisection_of(const struct probe_result *results, unsigned count);

/* The first JIT after a bad one that was seen to be good, or to have a lower figure than the one
 * seen before it; `count` if what was seen is monotone. */
unsigned bisection_first_fall(const struct probe_result *results, unsigned count);
