/* RyuJIT's weights for optimised code that has no profile. */
#pragma once

#include "jit/estimate/flow.h"

/* Sets the weight of every block that is not rare. */
void plain_weights_assign(struct flow *flow);
