/* How often the JIT takes each block to run for one call of the method. */
#pragma once

#include "jit/estimate/flow.h"

/* Fills flow->weights: as printed where the listing has them, or else as the JIT would guess. */
void weights_assign(struct flow *flow);
