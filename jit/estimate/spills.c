#include "jit/estimate/spills.h"

static enum stack_base frame_base(const struct code *code)
{
    for (uint32_t i = 0; i < code->prolog_steps; i++)
        if (code_step(code, i)->instruction.sets_frame_pointer)
            return BASE_FRAME_POINTER;
    return BASE_STACK_POINTER;
}

struct spills spills_count(const struct code *code, const struct graph *graph, const fixed *weights)
{
    enum stack_base base = frame_base(code);
    struct spills spills = {0};
    for (uint32_t block = 0; block < graph_exit(graph); block++) {
        for (uint32_t i = graph->first_steps[block]; i < graph->first_steps[block + 1]; i++) {
            const struct instruction *instruction = &code_step(code, i)->instruction;
            if (i >= code->prolog_steps && instruction->stack_use == STACK_STORE &&
                instruction->stack_base == base) {
                spills.stores++;
                spills.store_weight += weights[block];
            }
        }
    }
    return spills;
}
