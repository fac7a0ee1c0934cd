#include "jit/estimate/likelihoods.h"

#define MAX_TURNS 10.0

/* The odds of an edge against an ordinary one from the same block. */
struct odds {
    double leaves_loop;
    double taken;     /* the JIT lays the likelier successor out next */
    double set_aside; /* to code that was put after a return */
};

static const struct odds synthesised = {.leaves_loop = 1.0 / 9, .taken = 0.9, .set_aside = 0.5};
static const struct odds measured = {.leaves_loop = 1.0 / 4, .taken = 0.6, .set_aside = 0.1};

struct spreader {
    struct flow *flow;
    const struct odds *odds;
    uint32_t first_return; /* a block */
    uint32_t *order;       /* each block comes after all that lead to it, back edges apart */
    double *turns;         /* by header: how often it runs each time that its loop is entered */
};

static double edge_odds(const struct spreader *spreader, uint32_t from, uint32_t to)
{
    const struct flow *flow = spreader->flow;
    uint32_t header = flow->loops[from].header;
    if (flow->rare[to])
        return 0;
    if (header != NO_BLOCK && !loop_holds(flow->loops, header, to))
        return spreader->odds->leaves_loop;
    if (to == from + 1 || to == header)
        return 1;
    return from <= spreader->first_return && to > spreader->first_return ? spreader->odds->set_aside
                                                                         : spreader->odds->taken;
}

/* Hands the block's weight on. Returns the part that goes back to `header`. */
static double pass_on(const struct spreader *spreader, uint32_t block, uint32_t header)
{
    struct flow *flow = spreader->flow;
    const struct adjacency *successors = &flow->graph.successors;
    double total = 0;
    double back = 0;
    flow->weights[block] *= MAX(spreader->turns[block], 1);
    for (uint32_t i = 0; i < adjacency_count(successors, block); i++)
        total += edge_odds(spreader, block, adjacency_at(successors, block, i));
    for (uint32_t i = 0; total > 0 && i < adjacency_count(successors, block); i++) {
        uint32_t to = adjacency_at(successors, block, i);
        double part = flow->weights[block] * edge_odds(spreader, block, to) / total;
        if (to == header)
            back += part;
        else if (!dominators_descends(&flow->dominators, block, to))
            flow->weights[to] += part;
    }
    return back;
}

/* All the loops of one depth are done in one pass, after those inside them. */
static void count_turns(struct spreader *spreader, uint32_t depth)
{
    struct flow *flow = spreader->flow;
    g_autofree double *back = g_new0(double, flow->graph.block_count);
    for (uint32_t i = 0; i < flow->dominators.reached_count; i++) {
        uint32_t block = spreader->order[i];
        if (flow->loops[block].depth < depth)
            continue;
        uint32_t header = flow->loops[block].header;
        while (flow->loops[header].depth > depth)
            header = flow->loops[header].outer;
        if (block == header)
            flow->weights[block] = 1;
        back[header] += pass_on(spreader, block, header);
    }
    for (uint32_t block = 0; block < flow->graph.block_count; block++) {
        flow->weights[block] = 0;
        if (flow_starts_loop(flow, block) && flow->loops[block].depth == depth)
            spreader->turns[block] = 1 / MAX(1 - back[block], 1 / MAX_TURNS);
    }
}

/* The reverse of the order in which the depth-first walk left the blocks. */
static uint32_t *order_blocks(const struct dominators *dominators)
{
    uint32_t count = dominators->reached_count;
    uint32_t *order = g_new0(uint32_t, count);
    g_autofree uint32_t *open = g_new(uint32_t, count);
    uint32_t open_count = 0;
    uint32_t place = count;
    for (uint32_t i = 0; i < count; i++) {
        open[open_count++] = dominators->walk[i];
        while (open_count > 0 && dominators->nodes[open[open_count - 1]].last_order == i)
            order[--place] = open[--open_count];
    }
    return order;
}

void likelihoods_spread(struct flow *flow)
{
    const struct graph *graph = &flow->graph;
    g_autofree uint32_t *order = order_blocks(&flow->dominators);
    g_autofree double *turns = g_new0(double, graph->block_count);
    struct spreader spreader = {flow,
                                flow->code.profile == PROFILE_MEASURED ? &measured : &synthesised,
                                NO_BLOCK, order, turns};
    for (uint32_t i = 0; i < adjacency_count(&graph->predecessors, graph_exit(graph)); i++)
        spreader.first_return =
            MIN(spreader.first_return, adjacency_at(&graph->predecessors, graph_exit(graph), i));
    uint32_t depth = 0;
    for (uint32_t block = 0; block < graph->block_count; block++)
        depth = MAX(depth, flow->loops[block].depth);
    for (; depth > 0; depth--)
        count_turns(&spreader, depth);

    flow->weights[ENTRY_BLOCK] = 1;
    for (uint32_t i = 0; i < flow->dominators.reached_count; i++)
        pass_on(&spreader, order[i], NO_BLOCK);
}
