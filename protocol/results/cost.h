/* What compiling cost each side, from repeated rounds, and how far that can be trusted.
 *
 * Whatever disturbs a machine adds to a cost, so each item (a context, or a whole process) counts
 * with its cheapest round. The noise is found by leaving out one round at a time (a jackknife). */
#pragma once

#include <jansson.h>

#include "jit/model/row.h"

#define COST_ROUNDS_MAX 30

/* The best first. The even ones are of contexts, and so of the JIT alone. */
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

/* Costs add up. All zeroes is none. */
struct cost {
    unsigned shards; /* those that measured it */
    double sums[SIDE_COUNT];
    double noise_squared; /* the half-width of the difference's 95% interval, squared */
};

/* Start it as zeroes, with `rounds` set. */
struct cost_meter {
    unsigned rounds;
    double sums[SIDE_COUNT];
    double without[COST_ROUNDS_MAX]; /* diff less base, were that round left out */
};

struct cost_samples {
    double cheapest;
    double median;
};

/* Adds an item, from one sample a round for each side, and tells what it made of them. */
void cost_meter_add(struct cost_meter *meter, const double *const samples[SIDE_COUNT],
                    struct cost_samples found[SIDE_COUNT]);
/* One shard's cost; none if a side came to zero. */
struct cost cost_meter_result(const struct cost_meter *meter);

/* A shard's costs, as the head of its comparison has them under "costs". */
json_t *costs_to_json(const struct cost costs[COST_KIND_COUNT]);
void costs_add_json(struct cost into[COST_KIND_COUNT], const json_t *json);
