/* Tells the register allocator's stack traffic from the rest.
 *
 * The JIT counts a spill each time that a value loses its register and is needed again. The first
 * time leaves a store and a reload in the code; a later one, as when a call clobbers the reloaded
 * copy, leaves only another reload. */
#pragma once

#include "base/fixed.h"
#include "jit/estimate/dominators.h"

struct spills {
    uint32_t count;
    fixed weight; /* each spill by the weight of the block where the register was lost */
};

struct spills spills_count(const struct code *code, const struct graph *graph,
                           const struct dominators *dominators, const fixed *weights);
