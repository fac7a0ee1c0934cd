/* The loops of a graph. A loop is a header and its descendants in the depth-first walk that lead
 * back to it, so one with several entries counts too. */
#pragma once

#include "jit/estimate/dominators.h"

/* For each block, the number of loops that hold it. The caller frees the array. */
uint32_t *loops_find_depths(const struct graph *graph, const struct dominators *dominators);
