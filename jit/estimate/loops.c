#include "jit/estimate/loops.h"

struct loop_node {
    uint32_t enclosing; /* the header of the nearest loop around it, not counting its own */
    uint32_t outermost; /* union-find link to the header of the outermost loop found so far */
    bool is_header;
};

struct finder {
    const struct graph *graph;
    const struct dominators *dominators;
    struct loop_node *nodes;
    uint32_t *pending;
    uint32_t pending_count;
};

static uint32_t find_outermost(struct loop_node *nodes, uint32_t block)
{
    while (nodes[block].outermost != block) {
        nodes[block].outermost = nodes[nodes[block].outermost].outermost;
        block = nodes[block].outermost;
    }
    return block;
}

/* An inner loop is added through its header alone, so that no block is visited twice. */
static void take_predecessors(struct finder *finder, uint32_t block, uint32_t header)
{
    const struct adjacency *predecessors = &finder->graph->predecessors;
    for (uint32_t i = 0; i < adjacency_count(predecessors, block); i++) {
        uint32_t from = adjacency_at(predecessors, block, i);
        if (!dominators_descends(finder->dominators, from, header))
            continue;
        finder->nodes[header].is_header = true;
        uint32_t member = find_outermost(finder->nodes, from);
        if (member == header)
            continue;
        finder->nodes[member].enclosing = finder->nodes[member].outermost = header;
        finder->pending[finder->pending_count++] = member;
    }
}

struct loop_place *loops_find(const struct graph *graph, const struct dominators *dominators)
{
    g_autofree struct loop_node *nodes = g_new(struct loop_node, graph->block_count);
    g_autofree uint32_t *pending = g_new(uint32_t, graph->block_count);
    struct finder finder = {graph, dominators, nodes, pending, 0};
    for (uint32_t block = 0; block < graph->block_count; block++)
        nodes[block] = (struct loop_node){.enclosing = NO_BLOCK, .outermost = block};

    for (uint32_t order = dominators->reached_count; order-- > 0;) {
        uint32_t header = dominators->walk[order];
        take_predecessors(&finder, header, header);
        while (finder.pending_count > 0)
            take_predecessors(&finder, pending[--finder.pending_count], header);
    }

    const struct loop_place outside = {NO_BLOCK, NO_BLOCK, 0};
    struct loop_place *places = g_new(struct loop_place, graph->block_count);
    for (uint32_t block = 0; block < graph->block_count; block++)
        places[block] = outside;
    for (uint32_t order = 0; order < dominators->reached_count; order++) {
        uint32_t block = dominators->walk[order];
        uint32_t enclosing = nodes[block].enclosing;
        struct loop_place around = enclosing == NO_BLOCK ? outside : places[enclosing];
        bool starts_loop = nodes[block].is_header && around.depth < MAX_LOOP_DEPTH;
        places[block] =
            starts_loop ? (struct loop_place){block, around.header, around.depth + 1} : around;
    }
    return places;
}
