/* Lengauer and Tarjan's algorithm with path compression ("A fast algorithm for finding dominators
 * in a flowgraph", 1979). */
#include "jit/estimate/dominators.h"

/* Vertices are named by their place in the walk. */
struct vertex {
    uint32_t parent;
    uint32_t next_edge; /* the successor that the walk tries next */
    uint32_t semi;      /* its semidominator */
    uint32_t ancestor;  /* in the forest of vertices already handled */
    uint32_t best;      /* of least `semi` on the way to `ancestor` */
    uint32_t bucket;    /* the first vertex whose semidominator this is */
    uint32_t next_in_bucket;
    uint32_t dominator;
};

static uint32_t enter(struct dominators *dominators, struct vertex *vertices, uint32_t block,
                      uint32_t parent)
{
    uint32_t order = dominators->reached_count++;
    dominators->walk[order] = block;
    dominators->nodes[block].order = order;
    vertices[order] = (struct vertex){
        .parent = parent, .semi = order, .ancestor = NO_BLOCK, .best = order, .bucket = NO_BLOCK};
    return order;
}

static void walk_graph(struct dominators *dominators, struct vertex *vertices,
                       const struct graph *graph)
{
    uint32_t current = enter(dominators, vertices, ENTRY_BLOCK, NO_BLOCK);
    while (current != NO_BLOCK) {
        uint32_t block = dominators->walk[current];
        struct vertex *vertex = &vertices[current];
        if (vertex->next_edge == adjacency_count(&graph->successors, block)) {
            dominators->nodes[block].last_order = dominators->reached_count - 1;
            current = vertex->parent;
            continue;
        }
        uint32_t successor = adjacency_at(&graph->successors, block, vertex->next_edge++);
        if (!dominators_reached(dominators, successor))
            current = enter(dominators, vertices, successor, current);
    }
}

/* The vertex of least semidominator between `start` and the root of its tree, which is left out.
 * Halves the path as it goes. */
static uint32_t least_on_path(struct vertex *vertices, uint32_t start)
{
    uint32_t least = start;
    for (uint32_t v = start; vertices[v].ancestor != NO_BLOCK; v = vertices[v].ancestor) {
        struct vertex *vertex = &vertices[v];
        const struct vertex *above = &vertices[vertex->ancestor];
        if (above->ancestor != NO_BLOCK) {
            if (vertices[above->best].semi < vertices[vertex->best].semi)
                vertex->best = above->best;
            vertex->ancestor = above->ancestor;
        }
        if (vertices[vertex->best].semi < vertices[least].semi)
            least = vertex->best;
    }
    return least;
}

static void find_semidominator(const struct dominators *dominators, struct vertex *vertices,
                               const struct graph *graph, uint32_t order)
{
    uint32_t block = dominators->walk[order];
    for (uint32_t i = 0; i < adjacency_count(&graph->predecessors, block); i++) {
        uint32_t from = dominators->nodes[adjacency_at(&graph->predecessors, block, i)].order;
        if (from == NO_BLOCK)
            continue;
        uint32_t semi = vertices[least_on_path(vertices, from)].semi;
        vertices[order].semi = MIN(vertices[order].semi, semi);
    }
}

static void empty_bucket(struct vertex *vertices, uint32_t owner)
{
    for (uint32_t v = vertices[owner].bucket; v != NO_BLOCK; v = vertices[v].next_in_bucket) {
        uint32_t least = least_on_path(vertices, v);
        vertices[v].dominator = vertices[least].semi < vertices[v].semi ? least : owner;
    }
    vertices[owner].bucket = NO_BLOCK;
}

void dominators_find(struct dominators *dominators, const struct graph *graph)
{
    *dominators = (struct dominators){.nodes = g_new(struct dominator_node, graph->block_count),
                                      .walk = g_new(uint32_t, graph->block_count)};
    for (uint32_t block = 0; block < graph->block_count; block++)
        dominators->nodes[block] = (struct dominator_node){NO_BLOCK, 0, NO_BLOCK};
    g_autofree struct vertex *vertices = g_new(struct vertex, graph->block_count);
    walk_graph(dominators, vertices, graph);

    for (uint32_t order = dominators->reached_count - 1; order > 0; order--) {
        struct vertex *vertex = &vertices[order];
        find_semidominator(dominators, vertices, graph, order);
        vertex->next_in_bucket = vertices[vertex->semi].bucket;
        vertices[vertex->semi].bucket = order;
        vertex->ancestor = vertex->parent;
        empty_bucket(vertices, vertex->parent);
    }
    for (uint32_t order = 1; order < dominators->reached_count; order++) {
        struct vertex *vertex = &vertices[order];
        if (vertex->dominator != vertex->semi)
            vertex->dominator = vertices[vertex->dominator].dominator;
        dominators->nodes[dominators->walk[order]].immediate = dominators->walk[vertex->dominator];
    }
}

void dominators_fini(struct dominators *dominators)
{
    g_free(dominators->nodes);
    g_free(dominators->walk);
}
