#include "jit/estimate/flow.h"

static void find_rare_blocks(struct flow *flow)
{
    const struct graph *graph = &flow->graph;
    g_autofree uint32_t *rare_successors = g_new0(uint32_t, graph->block_count);
    g_autofree uint32_t *pending = g_new(uint32_t, graph->block_count);
    uint32_t pending_count = 0;
    for (uint32_t block = 0; block < graph_exit(graph); block++) {
        if (flow_last_step(flow, block)->instruction.transfer == TRANSFER_TRAP)
            pending[pending_count++] = block;
        flow->rare[block] = !dominators_reached(&flow->dominators, block);
    }
    while (pending_count > 0) {
        uint32_t block = pending[--pending_count];
        flow->rare[block] = true;
        for (uint32_t i = 0; i < adjacency_count(&graph->predecessors, block); i++) {
            uint32_t from = adjacency_at(&graph->predecessors, block, i);
            if (++rare_successors[from] == adjacency_count(&graph->successors, from))
                pending[pending_count++] = from;
        }
    }
}

static bool only_moves(const struct flow *flow, uint32_t block)
{
    for (uint32_t i = flow->graph.first_steps[block]; i < flow->graph.first_steps[block + 1]; i++)
        if (code_step(&flow->code, i)->instruction.shape != 0)
            return false;
    return true;
}

static bool is_tested_at_end(const struct flow *flow, uint32_t header)
{
    const struct adjacency *predecessors = &flow->graph.predecessors;
    for (uint32_t i = 0; i < adjacency_count(predecessors, header); i++) {
        uint32_t latch = adjacency_at(predecessors, header, i);
        if (!loop_holds(flow->loops, header, latch))
            continue;
        if (only_moves(flow, latch) && adjacency_count(predecessors, latch) == 1)
            latch = adjacency_at(predecessors, latch, 0);
        if (flow_leaves_loop(flow, latch, header))
            return true;
    }
    return false;
}

static void add_up_costs(struct flow *flow)
{
    const struct graph *graph = &flow->graph;
    for (uint32_t block = 0; block < graph_exit(graph); block++) {
        uint64_t cost = 0;
        for (uint32_t i = graph->first_steps[block]; i < graph->first_steps[block + 1]; i++)
            cost += code_step(&flow->code, i)->instruction.cost;
        flow->costs[block] = (double)cost / COST_CYCLE;
    }
}

bool flow_read(struct flow *flow, struct decoder *decoder, const struct listing *listing)
{
    if (!code_read(&flow->code, decoder, listing_lines(listing)))
        return false;
    graph_build(&flow->graph, &flow->code);
    dominators_find(&flow->dominators, &flow->graph);
    flow->loops = loops_find(&flow->graph, &flow->dominators);
    flow->loop_count = flow->loop_choices = 0;
    flow->minopts = listing->minopts;
    flow->rare = g_new0(bool, flow->graph.block_count);
    flow->tested_at_end = g_new0(bool, flow->graph.block_count);
    flow->slow_copy = g_new0(bool, flow->graph.block_count);
    flow->costs = g_new0(double, flow->graph.block_count);
    flow->weights = g_new0(double, flow->graph.block_count);
    find_rare_blocks(flow);
    add_up_costs(flow);
    for (uint32_t block = 0; block < graph_exit(&flow->graph); block++) {
        if (!flow_starts_loop(flow, block))
            continue;
        flow->loop_count++;
        flow->tested_at_end[block] = is_tested_at_end(flow, block);
    }
    return true;
}

void flow_fini(struct flow *flow)
{
    g_free(flow->weights);
    g_free(flow->costs);
    g_free(flow->tested_at_end);
    g_free(flow->slow_copy);
    g_free(flow->rare);
    g_free(flow->loops);
    dominators_fini(&flow->dominators);
    graph_fini(&flow->graph);
    code_fini(&flow->code);
}

double flow_score(const struct flow *flow)
{
    double total = 0;
    for (uint32_t block = 0; block < graph_exit(&flow->graph); block++)
        total += flow->weights[block] * flow->costs[block];
    return total;
}

bool flow_continues_group(const struct flow *flow, uint32_t block)
{
    const struct adjacency *predecessors = &flow->graph.predecessors;
    return !flow_first_step(flow, block)->starts_group &&
           adjacency_count(predecessors, block) == 1 &&
           adjacency_at(predecessors, block, 0) == block - 1;
}

bool flow_leaves_loop(const struct flow *flow, uint32_t block, uint32_t header)
{
    const struct adjacency *successors = &flow->graph.successors;
    for (uint32_t i = 0; i < adjacency_count(successors, block); i++) {
        uint32_t to = adjacency_at(successors, block, i);
        if (!flow->rare[to] && !loop_holds(flow->loops, header, to))
            return loop_holds(flow->loops, header, block);
    }
    return false;
}

uint32_t flow_only_successor(const struct flow *flow, uint32_t block)
{
    const struct adjacency *successors = &flow->graph.successors;
    uint32_t only = NO_BLOCK;
    for (uint32_t i = 0; i < adjacency_count(successors, block); i++) {
        uint32_t to = adjacency_at(successors, block, i);
        if (flow->rare[to])
            continue;
        if (only != NO_BLOCK)
            return NO_BLOCK;
        only = to;
    }
    return only;
}
