/* A method's basic blocks, in the order of its code, and the edges between them. */
#pragma once

#include "jit/estimate/code.h"

#define NO_BLOCK UINT32_MAX
#define ENTRY_BLOCK 0

/* For each block, a list of others. */
struct adjacency {
    uint32_t *starts; /* block b's list is blocks[starts[b]] up to blocks[starts[b + 1]] */
    uint32_t *blocks;
};

/* The last block holds no code: it is the exit, which every return and tail call of the method's
 * body leads to. A call to a finally has an edge to it, and one to the code after the call. */
struct graph {
    uint32_t block_count;
    uint32_t *first_steps; /* of each block; the exit's is the number of steps */
    uint32_t finally_step; /* the first of the first finally that is called, or NO_STEP */
    struct adjacency successors;
    struct adjacency predecessors;
};

void graph_build(struct graph *graph, const struct code *code);
void graph_fini(struct graph *graph);

static inline uint32_t graph_exit(const struct graph *graph)
{
    return graph->block_count - 1;
}

static inline uint32_t adjacency_count(const struct adjacency *adjacency, uint32_t block)
{
    return adjacency->starts[block + 1] - adjacency->starts[block];
}

static inline uint32_t adjacency_at(const struct adjacency *adjacency, uint32_t block,
                                    uint32_t index)
{
    return adjacency->blocks[adjacency->starts[block] + index];
}
