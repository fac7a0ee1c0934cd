/* Files of measured shard costs: lines of "contexts compile_ms compare_ms", and # comments. */
#pragma once

#include "tests/support/simulation.h"

/* The file's shards, repeated until they hold `contexts`, as struct simulated_shard. */
GArray *shard_costs_load(const char *path, uint64_t contexts, GError **error);
