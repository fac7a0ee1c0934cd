/* Tells the register allocator's stack traffic from the rest.
 *
 * The JIT counts a spill each time that a value loses its register and is needed again. The first
 * time leaves a store and a reload in the code; a later one, as when a call clobbers the reloaded
 * copy, leaves only another reload. */
#pragma once

#include "jit/estimate/flow.h"

struct spills {
    uint32_t count;
    uint32_t slots;       /* of the frame, that hold them */
    uint32_t clear_slots; /* those that are unlike a local which never had a register */
    double weight;        /* each spill by the weight of the block where the register was lost */
};

struct spills spills_count(const struct flow *flow);

/* The count depends on the order of the blocks and on which slots are taken for spills, so a change
 * in it is sure only if the slots bear it out. */
bool spills_change_is_sure(const struct spills *base, const struct spills *diff);
