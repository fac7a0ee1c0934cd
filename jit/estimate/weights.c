#include "jit/estimate/weights.h"

#include "jit/estimate/likelihoods.h"
#include "jit/estimate/plain_weights.h"

void weights_assign(struct flow *flow)
{
    uint32_t exit = graph_exit(&flow->graph);
    if (flow->minopts)
        for (uint32_t block = 0; block < exit; block++)
            flow->weights[block] = 1;
    else if (flow->code.profile == PROFILE_NONE)
        plain_weights_assign(flow);
    else
        likelihoods_spread(flow);

    for (uint32_t block = 0; block < exit; block++) {
        float printed = flow_first_step(flow, block)->printed_weight;
        if (printed != NO_WEIGHT && dominators_reached(&flow->dominators, block))
            flow->weights[block] = printed;
        else if (flow->graph.first_steps[block] < flow->code.prolog_steps)
            flow->weights[block] = !flow->rare[block];
        else if (flow_continues_group(flow, block))
            flow->weights[block] = flow->weights[block - 1];
        else if (flow->rare[block])
            flow->weights[block] = 0;
    }
}
