#include "jit/estimate/weights.h"

#include "jit/estimate/loops.h"

/* Deeper loops add no more weight. This bounds both the figures and the time. */
#define MAX_LOOP_DEPTH 12

/* Every rule halves or doubles, so a weight is held as a power of two. */
struct block_weight {
    int exponent;
    bool rare;
    uint32_t marked_for; /* one more than the last loop header that doubled it */
};

struct weigher {
    const struct code *code;
    const struct graph *graph;
    const struct dominators *dominators;
    struct block_weight *blocks;
};

static const struct step *last_step(const struct weigher *weigher, uint32_t block)
{
    return code_step(weigher->code, weigher->graph->first_steps[block + 1] - 1);
}

/* A block is rare if it throws, if all that follows it is rare, or if only an exception leads
 * to it. */
static void find_rare_blocks(struct weigher *weigher)
{
    const struct graph *graph = weigher->graph;
    g_autofree uint32_t *rare_successors = g_new0(uint32_t, graph->block_count);
    g_autofree uint32_t *pending = g_new(uint32_t, graph->block_count);
    uint32_t pending_count = 0;
    for (uint32_t block = 0; block < graph_exit(graph); block++) {
        if (last_step(weigher, block)->instruction.transfer == TRANSFER_TRAP)
            pending[pending_count++] = block;
        weigher->blocks[block].rare = !dominators_reached(weigher->dominators, block);
    }
    while (pending_count > 0) {
        uint32_t block = pending[--pending_count];
        weigher->blocks[block].rare = true;
        for (uint32_t i = 0; i < adjacency_count(&graph->predecessors, block); i++) {
            uint32_t from = adjacency_at(&graph->predecessors, block, i);
            if (++rare_successors[from] == adjacency_count(&graph->successors, from))
                pending[pending_count++] = from;
        }
    }
}

/* A block that is not on every path to a return has half the weight. */
static void halve_conditional_blocks(struct weigher *weigher)
{
    uint32_t exit = graph_exit(weigher->graph);
    if (!dominators_reached(weigher->dominators, exit))
        return;
    for (uint32_t block = 0; block < weigher->graph->block_count; block++)
        weigher->blocks[block].exponent--;
    for (uint32_t block = exit; block != NO_BLOCK;
         block = weigher->dominators->nodes[block].immediate)
        weigher->blocks[block].exponent++;
}

static void double_dominators(struct weigher *weigher, uint32_t latch, uint32_t header)
{
    for (uint32_t block = latch;
         block != NO_BLOCK && dominators_descends(weigher->dominators, block, header) &&
         weigher->blocks[block].marked_for != header + 1;
         block = weigher->dominators->nodes[block].immediate) {
        weigher->blocks[block].marked_for = header + 1;
        weigher->blocks[block].exponent++;
    }
}

/* Each loop multiplies its blocks by 4, and by 8 those that dominate one of its back edges. */
static void scale_loops(struct weigher *weigher)
{
    const struct graph *graph = weigher->graph;
    g_autofree uint32_t *depths = loops_find_depths(graph, weigher->dominators);
    for (uint32_t block = 0; block < graph->block_count; block++) {
        weigher->blocks[block].exponent += 2 * MIN(depths[block], MAX_LOOP_DEPTH);
        if (depths[block] == 0 || depths[block] > MAX_LOOP_DEPTH)
            continue;
        for (uint32_t i = 0; i < adjacency_count(&graph->predecessors, block); i++)
            double_dominators(weigher, adjacency_at(&graph->predecessors, block, i), block);
    }
}

/* The JIT starts a group wherever the weight changes, so code that can only be fallen into and
 * has no label weighs the same as the code before it. */
static bool continues_group(const struct weigher *weigher, uint32_t block)
{
    const struct adjacency *predecessors = &weigher->graph->predecessors;
    return !code_step(weigher->code, weigher->graph->first_steps[block])->starts_group &&
           adjacency_count(predecessors, block) == 1 &&
           adjacency_at(predecessors, block, 0) == block - 1;
}

fixed *weights_assign(const struct code *code, const struct graph *graph,
                      const struct dominators *dominators, bool minopts)
{
    g_autofree struct block_weight *blocks = g_new0(struct block_weight, graph->block_count);
    struct weigher weigher = {code, graph, dominators, blocks};
    find_rare_blocks(&weigher);
    if (!minopts) {
        halve_conditional_blocks(&weigher);
        scale_loops(&weigher);
    }

    fixed *weights = g_new0(fixed, graph->block_count);
    for (uint32_t block = 0; block < graph_exit(graph); block++) {
        int exponent = blocks[block].exponent;
        if (graph->first_steps[block] < code->prolog_steps)
            weights[block] = FIXED_ONE;
        else if (continues_group(&weigher, block))
            weights[block] = weights[block - 1];
        else if (!blocks[block].rare)
            weights[block] = exponent < 0 ? FIXED_ONE >> -exponent : FIXED_ONE << exponent;
    }
    return weights;
}
