/* One listing's code with all that is known of how control flows through it. */
#pragma once

#include "jit/estimate/loops.h"
#include "jit/listing/listing.h"

struct flow {
    struct code code;
    struct graph graph;
    struct dominators dominators;
    struct loop_place *loops;
    bool minopts;
    uint32_t loop_count;
    uint32_t loop_choices; /* branches between two loops that do not look like copies */
    /* By block: */
    bool *rare;          /* it can only end in a throw, or only an exception leads to it */
    bool *tested_at_end; /* it starts a loop that can be left from its last block */
    bool *slow_copy;     /* it is in the slow copy of a cloned loop; set with the weights */
    double *costs;       /* in cycles */
    double *weights;     /* 0 until weights_assign() */
};

/* False, with nothing to free, if the listing has no code bytes. */
bool flow_read(struct flow *flow, struct decoder *decoder, const struct listing *listing);
void flow_fini(struct flow *flow);

/* The PerfScore. */
double flow_score(const struct flow *flow);

/* Whether the block has no label and can only be fallen into. The JIT starts a group wherever the
 * weight changes, so such a block weighs the same as the one before it. */
bool flow_continues_group(const struct flow *flow, uint32_t block);
/* Whether the block is in the loop and has an edge out of it, other than to a throw. */
bool flow_leaves_loop(const struct flow *flow, uint32_t block, uint32_t header);
/* The only successor that is not rare, or NO_BLOCK if there are none or several. */
uint32_t flow_only_successor(const struct flow *flow, uint32_t block);

static inline const struct step *flow_first_step(const struct flow *flow, uint32_t block)
{
    return code_step(&flow->code, flow->graph.first_steps[block]);
}

static inline const struct step *flow_last_step(const struct flow *flow, uint32_t block)
{
    return code_step(&flow->code, flow->graph.first_steps[block + 1] - 1);
}

static inline bool flow_returns(const struct flow *flow, uint32_t block)
{
    const struct adjacency *successors = &flow->graph.successors;
    return adjacency_count(successors, block) == 1 &&
           adjacency_at(successors, block, 0) == graph_exit(&flow->graph);
}

static inline bool flow_starts_loop(const struct flow *flow, uint32_t block)
{
    return flow->loops[block].header == block;
}
