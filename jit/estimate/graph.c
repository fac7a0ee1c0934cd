#include "jit/estimate/graph.h"

struct edge {
    uint32_t ends[2]; /* from, to */
};

struct builder {
    const struct code *code;
    struct graph *graph;
    uint32_t *step_blocks;
    bool *reached; /* by block: some edge leads to it */
    GArray *edges;
};

static bool ends_block(const struct step *step)
{
    enum transfer transfer = step->instruction.transfer;
    return transfer == TRANSFER_CALL ? step->target != NO_STEP : transfer != TRANSFER_NONE;
}

static void split_blocks(struct builder *builder)
{
    const struct code *code = builder->code;
    uint32_t step_count = code->steps->len;
    g_autofree bool *leads = g_new0(bool, step_count + 1);
    leads[0] = leads[step_count] = true;
    for (uint32_t i = 0; i < step_count; i++) {
        const struct step *step = code_step(code, i);
        leads[i] |= step->starts_group;
        leads[i + 1] |= ends_block(step);
        if (step->target != NO_STEP)
            leads[step->target] = true;
    }

    struct graph *graph = builder->graph;
    graph->first_steps = g_new(uint32_t, step_count + 1);
    for (uint32_t i = 0; i <= step_count; i++) {
        if (leads[i])
            graph->first_steps[graph->block_count++] = i;
        builder->step_blocks[i] = graph->block_count - 1;
    }
}

static void add_edge(struct builder *builder, uint32_t from, uint32_t to)
{
    struct edge edge = {{from, to}};
    g_array_append_val(builder->edges, edge);
    builder->reached[to] = true;
}

/* Where the method's body ends: at the first finally that it calls. Returns after that are a
 * funclet's. Other funclets do not matter, since no edge leads to them. */
static uint32_t first_called_step(const struct code *code)
{
    uint32_t first = NO_STEP;
    for (uint32_t i = 0; i < code->steps->len; i++) {
        const struct step *step = code_step(code, i);
        if (step->instruction.transfer == TRANSFER_CALL && step->target > i)
            first = MIN(first, step->target);
    }
    return first;
}

static void add_direct_edges(struct builder *builder)
{
    const struct graph *graph = builder->graph;
    for (uint32_t block = 0; block < graph_exit(graph); block++) {
        uint32_t last = graph->first_steps[block + 1] - 1;
        const struct step *step = code_step(builder->code, last);
        enum transfer transfer = step->instruction.transfer;
        if (transfer == TRANSFER_TRAP || code_is_switch(builder->code, last))
            continue;
        bool goes_on =
            transfer == TRANSFER_NONE || transfer == TRANSFER_CALL || transfer == TRANSFER_BRANCH;
        if (goes_on && block + 1 < graph_exit(graph))
            add_edge(builder, block, block + 1);
        if (step->target != NO_STEP)
            add_edge(builder, block, builder->step_blocks[step->target]);
        else if (!goes_on && last < graph->finally_step)
            add_edge(builder, block, graph_exit(graph));
    }
}

static void add_switch_edges(struct builder *builder)
{
    const struct code *code = builder->code;
    for (uint32_t i = 0; i < code->cases->len; i++) {
        struct switch_case entry = g_array_index(code->cases, struct switch_case, i);
        add_edge(builder, builder->step_blocks[entry.jump], builder->step_blocks[entry.target]);
    }
    if (code->cases->len > 0)
        return;

    /* If the jump tables are missing, take an unreached block for a case of the last switch. */
    uint32_t latest_switch = NO_BLOCK;
    for (uint32_t block = 0; block < graph_exit(builder->graph); block++) {
        if (!builder->reached[block] && latest_switch != NO_BLOCK)
            add_edge(builder, latest_switch, block);
        if (code_is_switch(code, builder->graph->first_steps[block + 1] - 1))
            latest_switch = block;
    }
}

/* Lists the edges by their start (`end` 0) or by their destination (1). */
static struct adjacency index_edges(const GArray *edges, uint32_t block_count, unsigned end)
{
    struct adjacency adjacency = {g_new0(uint32_t, block_count + 1), g_new(uint32_t, edges->len)};
    for (uint32_t i = 0; i < edges->len; i++)
        adjacency.starts[g_array_index(edges, struct edge, i).ends[end]]++;
    for (uint32_t block = 1; block <= block_count; block++)
        adjacency.starts[block] += adjacency.starts[block - 1];
    for (uint32_t i = edges->len; i-- > 0;) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        adjacency.blocks[--adjacency.starts[edge->ends[end]]] = edge->ends[!end];
    }
    return adjacency;
}

void graph_build(struct graph *graph, const struct code *code)
{
    *graph = (struct graph){.finally_step = first_called_step(code)};
    g_autofree uint32_t *step_blocks = g_new(uint32_t, code->steps->len + 1);
    g_autofree bool *reached = g_new0(bool, code->steps->len + 1);
    g_autoptr(GArray) edges = g_array_sized_new(false, false, sizeof(struct edge), 64);
    struct builder builder = {code, graph, step_blocks, reached, edges};

    split_blocks(&builder);
    add_direct_edges(&builder);
    add_switch_edges(&builder);
    graph->successors = index_edges(edges, graph->block_count, 0);
    graph->predecessors = index_edges(edges, graph->block_count, 1);
}

void graph_fini(struct graph *graph)
{
    g_free(graph->first_steps);
    g_free(graph->successors.starts);
    g_free(graph->successors.blocks);
    g_free(graph->predecessors.starts);
    g_free(graph->predecessors.blocks);
}
