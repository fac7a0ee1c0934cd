/* Each side's compile cost, measured over repeated rounds, and the noise in that measurement.
 *
 * Interference only ever adds to a cost, so each item (a context, or a whole process) counts with
 * its cheapest round. The noise is estimated by leaving out one round at a time (a jackknife). */
#pragma once

#include <jansson.h>

#include "jit/model/row.h"

#define COST_ROUNDS_MAX 30

/* Most reliable first. COST_JIT_* are per method and leave out the engine's overhead. */
enum cost_kind {
    COST_JIT_INSTRUCTIONS,    /* as the engine reports them under --wrapper */
    COST_ENGINE_INSTRUCTIONS, /* a hardware counter, over the engine's process */
    COST_JIT_CYCLES,
    COST_ENGINE_TIME,
    COST_KIND_COUNT,
};

/* How far a context's median round is above its cheapest. */
#define METRIC_JIT_CYCLES_SPREAD "jit_cycles_spread"

const char *cost_metric(enum cost_kind kind);

/* The cost of one or more shards. A zeroed struct means that nothing was measured. */
struct cost {
    unsigned shards; /* how many shards measured this kind of cost */
    double sums[SIDE_COUNT];
    double noise_squared; /* the half-width of the difference's 95% interval, squared */
};

/* Accumulates one shard's samples. Zero it and set `rounds` before use. */
struct cost_meter {
    unsigned rounds;
    double tick; /* the step of a coarse clock, on which equal samples hide their noise; or 0 */
    double sums[SIDE_COUNT];
    double without[COST_ROUNDS_MAX]; /* diff minus base, with that round left out */
};

struct cost_samples {
    double cheapest;
    double median;
};

/* Adds an item, given one sample per round for each side. Sets `found` to each side's cheapest and
 * median sample. */
void cost_meter_add(struct cost_meter *meter, const double *const samples[SIDE_COUNT],
                    struct cost_samples found[SIDE_COUNT]);
/* The shard's cost; zeroed if either side's sum is zero. */
struct cost cost_meter_result(const struct cost_meter *meter);

/* A shard's costs as JSON, the form stored under "costs" in its result. */
json_t *costs_to_json(const struct cost costs[COST_KIND_COUNT]);
void costs_add_json(struct cost into[COST_KIND_COUNT], const json_t *json);
