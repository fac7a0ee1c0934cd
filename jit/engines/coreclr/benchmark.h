/* A benchmark is a workload whose program is the benchmark driver, in benchmark_driver/. Its input
 * has the benchmarks' assembly as its content, and this setting beside those of workload.h:
 *
 *   driver   the program's name among the references */
#pragma once

#include "jit/engines/common/engine.h"

bool benchmark_cut(struct collection_host *host, const char *assembly, GError **error);
/* Compiles both sides, and fills in pair->trial. */
bool benchmark_try(struct engine_pair *pair, GError **error);
bool benchmark_prepare(const struct benchmark_pass *pass, GError **error);
bool benchmark_time(struct benchmark_pass *pass, GError **error);

static inline bool benchmark_is(const struct shard_input *input)
{
    return json_object_get(input->settings, "driver") != NULL;
}
