/* Checks the dominator tree against its definition, on random graphs. */
#include "tests/support/unit.h"

#include "jit/estimate/dominators.h"

#define MAX_STEPS 40

static void make_code(struct code *code, GRand *random)
{
    static const enum transfer transfers[] = {TRANSFER_BRANCH, TRANSFER_BRANCH, TRANSFER_BRANCH,
                                              TRANSFER_BRANCH, TRANSFER_JUMP,   TRANSFER_RETURN};
    *code = (struct code){.steps = g_array_new(false, false, sizeof(struct step)),
                          .cases = g_array_new(false, false, sizeof(struct switch_case))};
    int count = g_rand_int_range(random, 1, MAX_STEPS);
    for (int i = 0; i < count; i++) {
        enum transfer transfer = transfers[g_rand_int_range(random, 0, G_N_ELEMENTS(transfers))];
        struct step step = {.instruction.transfer = transfer, .target = NO_STEP};
        if (transfer != TRANSFER_RETURN)
            step.target = g_rand_int_range(random, 0, count);
        g_array_append_val(code->steps, step);
    }
}

/* Adds to `seen`, a set of blocks, those reached from `block` without passing one already in it. */
static uint64_t flood(const struct graph *graph, uint32_t block, uint64_t seen)
{
    if (seen >> block & 1)
        return seen;
    seen |= UINT64_C(1) << block;
    for (uint32_t i = 0; i < adjacency_count(&graph->successors, block); i++)
        seen = flood(graph, adjacency_at(&graph->successors, block, i), seen);
    return seen;
}

static bool is_above(const struct dominators *dominators, uint32_t upper, uint32_t block)
{
    while (block != NO_BLOCK && block != upper)
        block = dominators->nodes[block].immediate;
    return block == upper;
}

static void check_graph(const struct graph *graph)
{
    struct dominators dominators;
    dominators_find(&dominators, graph);
    uint64_t reached = flood(graph, ENTRY_BLOCK, 0);
    for (uint32_t upper = 0; upper < graph->block_count; upper++) {
        assert_int_equal(dominators_reached(&dominators, upper), reached >> upper & 1);
        uint64_t cut_off = reached & ~flood(graph, ENTRY_BLOCK, UINT64_C(1) << upper);
        for (uint32_t block = 0; block < graph->block_count; block++)
            if (block != upper)
                assert_int_equal(is_above(&dominators, upper, block), cut_off >> block & 1);
    }
    dominators_fini(&dominators);
}

UNIT_TEST(a_dominator_is_a_block_whose_removal_cuts_another_off)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1979);
    for (unsigned round = 0; round < 2000; round++) {
        struct code code;
        struct graph graph;
        make_code(&code, random);
        graph_build(&graph, &code);
        check_graph(&graph);
        graph_fini(&graph);
        code_fini(&code);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dominator_is_a_block_whose_removal_cuts_another_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
