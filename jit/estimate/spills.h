/* Tells the register allocator's stack traffic from the rest. */
#pragma once

#include "jit/estimate/graph.h"
#include "jit/fixed.h"

struct spills {
    uint32_t stores;
    uint32_t reloads;
    fixed store_weight; /* the stores, each by the weight of its block */
};

struct spills spills_count(const struct code *code, const struct graph *graph,
                           const fixed *weights);
