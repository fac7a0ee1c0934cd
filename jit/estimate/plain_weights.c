#include "jit/estimate/plain_weights.h"

#include "jit/estimate/clones.h"

#define CONDITIONAL 0.5
#define IN_LOOP 4
#define EVERY_TURN 2 /* more, for a block that each turn of the loop passes */
#define LOOKUP_MISS 0.2

/* A catch handler ends by loading the address at which the method goes on. */
static bool has_catch(const struct flow *flow)
{
    const struct graph *graph = &flow->graph;
    for (uint32_t block = 0; block < graph_exit(graph); block++) {
        if (dominators_reached(&flow->dominators, block) ||
            flow_last_step(flow, block)->instruction.transfer == TRANSFER_INDIRECT_JUMP)
            continue;
        for (uint32_t i = graph->first_steps[block]; i < graph->first_steps[block + 1]; i++)
            if (code_step(&flow->code, i)->takes_label)
                return true;
    }
    return false;
}

/* A block that is not on every path to a return has half the weight, unless a handler can return
 * too. */
static void halve_conditional_blocks(struct flow *flow)
{
    uint32_t exit = graph_exit(&flow->graph);
    bool returns = dominators_reached(&flow->dominators, exit) && !has_catch(flow);
    for (uint32_t block = 0; block < exit; block++)
        flow->weights[block] = returns ? CONDITIONAL : 1;
    for (uint32_t block = exit; returns && block != NO_BLOCK;
         block = flow->dominators.nodes[block].immediate)
        flow->weights[block] = 1;
}

/* The block that ends the test of a loop that begins with one, or NO_BLOCK. A loop at the very
 * start of a method was not jumped into, so it is taken as written. */
static uint32_t opening_test(const struct flow *flow, uint32_t header)
{
    if (flow->tested_at_end[header] || flow->graph.first_steps[header] == flow->code.prolog_steps)
        return NO_BLOCK;
    uint32_t block = header;
    while (!flow_leaves_loop(flow, block, header)) {
        block = flow_only_successor(flow, block);
        if (block == NO_BLOCK || flow_starts_loop(flow, block))
            return NO_BLOCK;
    }
    return block;
}

/* `marks` keeps a block from being doubled twice for one loop. */
static void double_dominators(struct flow *flow, uint32_t *marks, uint32_t last, uint32_t header)
{
    for (uint32_t block = last;
         block != NO_BLOCK && loop_holds(flow->loops, header, block) && marks[block] != header + 1;
         block = flow->dominators.nodes[block].immediate) {
        marks[block] = header + 1;
        /* An inner loop that was inverted had a test before it then, even if it has none now. */
        uint32_t inner = flow->loops[block].header;
        if (inner == header || !flow->tested_at_end[inner])
            flow->weights[block] *= EVERY_TURN;
    }
}

/* The JIT finds loops in the order of the source, where the test of a while loop follows its body.
 * Unless the loop was inverted, only that test counts as passed on every turn. */
static void scale_loops(struct flow *flow)
{
    const struct graph *graph = &flow->graph;
    g_autofree uint32_t *marks = g_new0(uint32_t, graph->block_count);
    for (uint32_t block = 0; block < graph_exit(graph); block++) {
        for (uint32_t depth = 0; depth < flow->loops[block].depth; depth++)
            flow->weights[block] *= IN_LOOP;
        if (!flow_starts_loop(flow, block))
            continue;
        uint32_t test = opening_test(flow, block);
        if (test != NO_BLOCK)
            double_dominators(flow, marks, test, block);
        else
            for (uint32_t i = 0; i < adjacency_count(&graph->predecessors, block); i++)
                double_dominators(flow, marks, adjacency_at(&graph->predecessors, block, i), block);
    }
}

/* The slow path of an expanded check is one call, laid out of line. */
static enum fallback fallback_of(const struct flow *flow, uint32_t block)
{
    enum fallback fallback = FALLBACK_NONE;
    unsigned calls = 0;
    for (uint32_t i = flow->graph.first_steps[block]; i < flow->graph.first_steps[block + 1]; i++) {
        const struct step *step = code_step(&flow->code, i);
        if (step->instruction.transfer == TRANSFER_CALL && calls++ == 0)
            fallback = step->fallback;
    }
    const struct step *last = flow_last_step(flow, block);
    bool jumps_back = last->instruction.transfer == TRANSFER_JUMP &&
                      last->target < flow->graph.first_steps[block];
    return calls == 1 && jumps_back ? fallback : FALLBACK_NONE;
}

/* A block that the JIT adds on the way into a loop, after the test that skips the loop. */
static bool is_preheader(const struct flow *flow, uint32_t block)
{
    uint32_t next = flow_only_successor(flow, block);
    return next != NO_BLOCK && flow_starts_loop(flow, next) &&
           !loop_holds(flow->loops, next, block) &&
           adjacency_count(&flow->graph.predecessors, block) == 1 &&
           adjacency_count(&flow->graph.successors,
                           adjacency_at(&flow->graph.predecessors, block, 0)) == 2 &&
           flow->tested_at_end[next];
}

/* Nothing jumps to it, so its label says that it weighs other than the branch before it. */
static bool is_labelled_for_weight(const struct flow *flow, uint32_t block)
{
    const struct adjacency *predecessors = &flow->graph.predecessors;
    return flow_first_step(flow, block)->starts_group &&
           adjacency_count(predecessors, block) == 1 &&
           adjacency_at(predecessors, block, 0) == block - 1 &&
           flow_last_step(flow, block - 1)->instruction.transfer == TRANSFER_BRANCH &&
           flow_only_successor(flow, block - 1) == NO_BLOCK && !flow_returns(flow, block);
}

static void weigh_added_blocks(struct flow *flow)
{
    for (uint32_t block = 1; block < graph_exit(&flow->graph); block++) {
        if (flow->rare[block])
            continue;
        double before = flow->weights[flow->dominators.nodes[block].immediate];
        enum fallback fallback = fallback_of(flow, block);
        if (fallback != FALLBACK_NONE)
            flow->weights[block] = fallback == FALLBACK_LOOKUP ? before * LOOKUP_MISS : 0;
        else if (is_preheader(flow, block) || (is_labelled_for_weight(flow, block) &&
                                               flow->weights[block] == flow->weights[block - 1]))
            flow->weights[block] *= CONDITIONAL;
    }
}

void plain_weights_assign(struct flow *flow)
{
    halve_conditional_blocks(flow);
    scale_loops(flow);
    weigh_added_blocks(flow);
    clones_scale(flow);
}
