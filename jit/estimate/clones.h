/* Loops that the JIT has cloned: a few tests choose between a fast copy, which lacks some bounds
 * checks, and a slow one that is hardly ever run. */
#pragma once

#include "jit/estimate/flow.h"

/* Shares the weights out between the copies, and sets slow_copy and loop_choices. */
void clones_scale(struct flow *flow);
