/* The loops of a graph. A loop is a header and its descendants in the depth-first walk that lead
 * back to it, so one with several entries counts too. */
#pragma once

#include "jit/estimate/dominators.h"

/* A deeper loop is taken as part of the one around it. This bounds both figures and time. */
#define MAX_LOOP_DEPTH 12

struct loop_place {
    uint32_t header; /* of the innermost loop that holds the block, or NO_BLOCK */
    uint32_t outer;  /* for a header, that of the loop around its own, or NO_BLOCK */
    uint32_t depth;  /* how many loops hold the block */
};

/* One for each block. The caller frees the array. */
struct loop_place *loops_find(const struct graph *graph, const struct dominators *dominators);

static inline bool loop_holds(const struct loop_place *loops, uint32_t header, uint32_t block)
{
    uint32_t around = loops[block].header;
    while (around != NO_BLOCK && around != header)
        around = loops[around].outer;
    return around != NO_BLOCK;
}
