#include "jit/estimate/clones.h"

#define FAST_SHARE 0.99
#define SLOW_SHARE 0.01
#define REWRITTEN_STEPS 3 /* a new counter changes the load, the step and the test */
#define SHAPE_BUCKETS 32
#define MAX_LEAD_BLOCKS 6 /* between the last test and a copy */

/* What a loop holds, with the loops in it. */
struct contents {
    uint32_t shapes[SHAPE_BUCKETS];
    uint32_t shape_count;
    uint32_t next_loop; /* the header of one that it leads straight to, or 0 */
    uint32_t checks;    /* branches to a throw */
};

/* The header of the loop that straight code leads to from `block`, or NO_BLOCK. */
static uint32_t loop_ahead(const struct flow *flow, uint32_t block)
{
    for (unsigned i = 0; i < MAX_LEAD_BLOCKS && block != NO_BLOCK; i++) {
        if (flow_starts_loop(flow, block))
            return block;
        block = flow_only_successor(flow, block);
    }
    return NO_BLOCK;
}

static void add_block(struct contents *contents, const struct flow *flow, uint32_t block,
                      uint32_t header)
{
    const struct graph *graph = &flow->graph;
    for (uint32_t i = graph->first_steps[block]; i < graph->first_steps[block + 1]; i++) {
        uint16_t shape = code_step(&flow->code, i)->instruction.shape;
        contents->shapes[shape % SHAPE_BUCKETS] += shape != 0;
        contents->shape_count += shape != 0;
    }
    for (uint32_t i = 0; i < adjacency_count(&graph->successors, block); i++) {
        uint32_t to = adjacency_at(&graph->successors, block, i);
        contents->checks += flow->rare[to];
        if (!loop_holds(flow->loops, header, to) && loop_ahead(flow, to) != NO_BLOCK)
            contents->next_loop = loop_ahead(flow, to);
    }
}

/* Much of each copy is in the other. The rest is what later phases did to only one. */
static bool are_copies(const struct contents *fast, const struct contents *slow)
{
    uint64_t shared = REWRITTEN_STEPS;
    for (unsigned i = 0; i < SHAPE_BUCKETS; i++)
        shared += MIN(fast->shapes[i], slow->shapes[i]);
    return slow->checks > fast->checks && 2 * shared >= fast->shape_count &&
           4 * shared >= slow->shape_count;
}

enum copy {
    COPY_NONE,
    COPY_FAST,
    COPY_SLOW,
};

/* The slow copy is laid out later, and the fast one does not lead to it. */
static void look_at_test(struct flow *flow, uint32_t test, const struct contents *contents,
                         uint8_t *copies)
{
    uint32_t one = loop_ahead(flow, adjacency_at(&flow->graph.successors, test, 0));
    uint32_t other = loop_ahead(flow, adjacency_at(&flow->graph.successors, test, 1));
    uint32_t fast = MIN(one, other);
    uint32_t slow = MAX(one, other);
    if (slow == NO_BLOCK || slow == fast || loop_holds(flow->loops, fast, test) ||
        loop_holds(flow->loops, slow, test) || contents[fast].next_loop == slow)
        return;
    if (!are_copies(&contents[fast], &contents[slow])) {
        flow->loop_choices++;
        return;
    }
    copies[fast] = COPY_FAST;
    copies[slow] = COPY_SLOW;
}

void clones_scale(struct flow *flow)
{
    const struct graph *graph = &flow->graph;
    if (flow->loop_count < 2)
        return;

    /* Both are by header. */
    g_autofree struct contents *contents = g_new0(struct contents, graph->block_count);
    g_autofree uint8_t *copies = g_new0(uint8_t, graph->block_count);
    for (uint32_t block = 0; block < graph_exit(graph); block++)
        for (uint32_t h = flow->loops[block].header; h != NO_BLOCK; h = flow->loops[h].outer)
            add_block(&contents[h], flow, block, h);
    for (uint32_t block = 0; block < graph_exit(graph); block++)
        if (adjacency_count(&graph->successors, block) == 2)
            look_at_test(flow, block, contents, copies);
    for (uint32_t block = 0; block < graph_exit(graph); block++) {
        for (uint32_t h = flow->loops[block].header; h != NO_BLOCK; h = flow->loops[h].outer) {
            if (copies[h] != COPY_NONE)
                flow->weights[block] *= copies[h] == COPY_FAST ? FAST_SHARE : SLOW_SHARE;
            flow->slow_copy[block] |= copies[h] == COPY_SLOW;
        }
    }
}
