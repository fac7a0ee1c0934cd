/* The compare job: two packs in, a comparison out. */
#pragma once

#include <stdatomic.h>

#include "protocol/results/comparison.h"
#include "protocol/results/pack.h"

/* Adds a row for every context that either pack has, and a notice if an engine did not finish.
 * `cancel` may be NULL. */
bool compare_packs(struct pack *const packs[SIDE_COUNT], bool mask_addresses,
                   const atomic_bool *cancel, struct comparison_writer *out, GError **error);
