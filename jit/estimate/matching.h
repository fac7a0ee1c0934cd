/* Which blocks of two compilations of one method hold the same code, whatever their registers and
 * their order. */
#pragma once

#include "jit/estimate/flow.h"
#include "jit/model/row.h"

/* Gives each block of each side the block of the other that has most of its instructions, or
 * NO_BLOCK. Rare blocks and slow copies of loops get none. The caller frees both arrays. */
void matching_find(const struct flow flows[SIDE_COUNT], uint32_t *partners[SIDE_COUNT]);
