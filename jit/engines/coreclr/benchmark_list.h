/* Asks BenchmarkDotNet, on the client, which benchmarks an assembly has. */
#pragma once

#include "jit/engines/coreclr/workload_build.h"

/* Returns an array of GStrv, each a class and a name. An assembly that cannot be measured is an
 * ERROR_INPUT. */
GPtrArray *benchmark_list(const struct collection_host *host, const struct workload_build *build,
                          enum side side, const char *driver, GError **error);
