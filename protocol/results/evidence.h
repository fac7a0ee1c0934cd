/* Decides from a benchmark's rounds whether its time changed. docs/benchmarks.md states the method;
 * change both together. */
#pragma once

#include "protocol/results/benchmark.h"

struct evidence_rules {
    double threshold;    /* a ratio within 1 + this, either way, is no change */
    unsigned benchmarks; /* of the run; they share its risk of a false verdict */
};

struct evidence {
    enum benchmark_status status; /* BENCHMARK_INCONCLUSIVE while more rounds are needed */
    struct ratio ratio;
};

/* Sets round->ns from each side's iterations, which are doubles in the order of their turns.
 * Neither array may be empty. */
void evidence_time_round(struct round *round, const GArray *const iterations_ns[SIDE_COUNT]);

/* Call it after every second round, and stop at the first other status. */
struct evidence evidence_weigh(const struct round *rounds, unsigned count,
                               struct evidence_rules rules);

/* The t that Student's distribution exceeds, either way, with the probability `risk`. */
double evidence_critical_t(double risk, unsigned degrees);
