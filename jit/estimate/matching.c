#include "jit/estimate/matching.h"

#define NO_MARK UINT32_MAX

/* An instruction that has a shape. */
struct mark {
    uint32_t block;
    uint32_t partner; /* a mark of the other side, or NO_MARK */
    uint16_t shape;
};

struct marks {
    struct mark *items;
    uint32_t count;
};

/* Some marks in a row, none of which has a partner yet. */
struct run {
    uint64_t hash;
    uint32_t side;
    uint32_t start;
};

static struct marks list_marks(const struct flow *flow)
{
    const struct graph *graph = &flow->graph;
    struct marks marks = {g_new0(struct mark, flow->code.steps->len), 0};
    for (uint32_t block = 0; block < graph_exit(graph); block++) {
        if (flow->rare[block] || flow->slow_copy[block])
            continue;
        for (uint32_t i = graph->first_steps[block]; i < graph->first_steps[block + 1]; i++) {
            const struct instruction *instruction = &code_step(&flow->code, i)->instruction;
            if (instruction->shape != 0)
                marks.items[marks.count++] = (struct mark){block, NO_MARK, instruction->shape};
        }
    }
    return marks;
}

static void add_runs(GArray *runs, const struct marks *marks, uint32_t side, uint32_t length)
{
    for (uint32_t start = 0; start + length <= marks->count; start++) {
        struct run run = {0, side, start};
        uint32_t i = start;
        for (; i < start + length && marks->items[i].partner == NO_MARK; i++)
            run.hash = run.hash * 1000003 + marks->items[i].shape;
        if (i == start + length)
            g_array_append_val(runs, run);
    }
}

static int compare_runs(const void *left, const void *right)
{
    const struct run *a = left;
    const struct run *b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    if (a->side != b->side)
        return a->side < b->side ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

static bool join(struct marks sides[SIDE_COUNT], uint32_t first, uint32_t second)
{
    if (first >= sides[0].count || second >= sides[1].count)
        return false;
    struct mark *a = &sides[0].items[first];
    struct mark *b = &sides[1].items[second];
    if (a->partner != NO_MARK || b->partner != NO_MARK || a->shape != b->shape)
        return false;
    a->partner = second;
    b->partner = first;
    return true;
}

/* Joins two marks, and their neighbours in both directions for as long as those are alike. */
static void join_around(struct marks sides[SIDE_COUNT], uint32_t first, uint32_t second)
{
    uint32_t ahead = 0;
    while (join(sides, first + ahead, second + ahead))
        ahead++;
    uint32_t back = 1;
    while (ahead > 0 && join(sides, first - back, second - back))
        back++;
}

/* Runs that are alike are joined in the order of the code, if both sides have as many. */
static void join_runs(struct marks sides[SIDE_COUNT], uint32_t length)
{
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(struct run));
    FOR_EACH_SIDE (side)
        add_runs(list, &sides[side], side, length);
    g_array_sort(list, compare_runs);
    const struct run *runs = (const struct run *)list->data;
    for (uint32_t start = 0, end = 0; start < list->len; start = end) {
        uint32_t counts[SIDE_COUNT] = {0, 0};
        for (; end < list->len && runs[end].hash == runs[start].hash; end++)
            counts[runs[end].side]++;
        for (uint32_t i = 0; counts[0] == counts[1] && i < counts[0]; i++)
            join_around(sides, runs[start + i].start, runs[start + counts[0] + i].start);
    }
}

/* The partner of a block is that of its longest row of marks with one partner. */
static uint32_t *choose_partners(const struct flow *flow, const struct marks *own,
                                 const struct marks *other)
{
    uint32_t *partners = g_new(uint32_t, flow->graph.block_count);
    g_autofree uint32_t *longest = g_new0(uint32_t, flow->graph.block_count);
    for (uint32_t block = 0; block < flow->graph.block_count; block++)
        partners[block] = NO_BLOCK;
    uint32_t block = NO_BLOCK;
    uint32_t partner = NO_BLOCK;
    uint32_t length = 0;
    for (uint32_t i = 0; i < own->count; i++) {
        const struct mark *mark = &own->items[i];
        if (mark->partner == NO_MARK)
            continue;
        uint32_t found = other->items[mark->partner].block;
        length = mark->block == block && found == partner ? length + 1 : 1;
        block = mark->block;
        partner = found;
        if (length > longest[block]) {
            longest[block] = length;
            partners[block] = partner;
        }
    }
    return partners;
}

void matching_find(const struct flow flows[SIDE_COUNT], uint32_t *partners[SIDE_COUNT])
{
    static const uint32_t lengths[] = {12, 5, 3, 2, 1};
    struct marks sides[] = {list_marks(&flows[0]), list_marks(&flows[1])};
    join_around(sides, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++)
        join_runs(sides, lengths[i]);
    FOR_EACH_SIDE (side)
        partners[side] = choose_partners(&flows[side], &sides[side], &sides[!side]);
    g_free(sides[0].items);
    g_free(sides[1].items);
}
