/* Weighs the two sides of a pair together.
 *
 * The JIT weighs blocks early and later phases keep the weights, so the same code mostly weighs
 * the same on both sides even where the final shapes of the method suggest otherwise. */
#pragma once

#include "jit/estimate/flow.h"
#include "jit/model/row.h"

/* Both sides must have their weights. If their loops correspond, matching blocks are given one
 * weight. Returns whether the direction of the change in PerfScore can be relied on. */
bool pair_reconcile(struct flow flows[SIDE_COUNT]);
