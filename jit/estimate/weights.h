/* How often each block runs for one call of the method, by RyuJIT's rules for code that has no
 * profile. */
#pragma once

#include "base/fixed.h"
#include "jit/estimate/dominators.h"

/* One weight for each block. The caller frees the array. */
fixed *weights_assign(const struct code *code, const struct graph *graph,
                      const struct dominators *dominators, bool minopts);
