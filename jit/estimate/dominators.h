/* A depth-first walk of a graph from its entry, and the dominator tree. Both take near-linear
 * time and no recursion, since generated methods have tens of thousands of blocks. */
#pragma once

#include "jit/estimate/graph.h"

struct dominator_node {
    uint32_t order;      /* its place in the walk, or NO_BLOCK if nothing leads to it */
    uint32_t last_order; /* the greatest among its descendants in the walk */
    uint32_t immediate;  /* its immediate dominator; NO_BLOCK for the entry and the unreached */
};

struct dominators {
    struct dominator_node *nodes; /* by block */
    uint32_t *walk;               /* the blocks reached, in preorder */
    uint32_t reached_count;
};

void dominators_find(struct dominators *dominators, const struct graph *graph);
void dominators_fini(struct dominators *dominators);

static inline bool dominators_reached(const struct dominators *dominators, uint32_t block)
{
    return dominators->nodes[block].order != NO_BLOCK;
}

/* Whether the walk came to `block` by way of `ancestor`, or they are the same. */
static inline bool dominators_descends(const struct dominators *dominators, uint32_t block,
                                       uint32_t ancestor)
{
    uint32_t order = dominators->nodes[block].order;
    const struct dominator_node *node = &dominators->nodes[ancestor];
    return order >= node->order && order <= node->last_order;
}
