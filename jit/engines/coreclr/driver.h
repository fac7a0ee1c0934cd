/* The drivers are small .NET programs: one for --pmi and workloads in driver/, and one for
 * benchmarks in benchmark_driver/. They are compiled on the client, by the user's SDK, unless the
 * state folder has them. */
#pragma once

#include "jit/engines/common/collection.h"

/* Not .dll, so that the runtime does not take them for references. */
#define DRIVER_FILE "jitfarm-driver.exe"
#define BENCHMARK_DRIVER_FILE "jitfarm-benchmarks.exe"
#define BENCHMARK_LIBRARY "BenchmarkDotNet.dll"

/* Adds a driver to `files`, as for store_tree(). Its folder becomes the last of each side's
 * reference folders. */
bool driver_add_file(struct collection_host *host, const char *path, GHashTable *files,
                     GError **error);
/* The same for DRIVER_FILE. */
bool driver_add(struct collection_host *host, GHashTable *files, GError **error);

/* The path of a BENCHMARK_DRIVER_FILE for the BENCHMARK_LIBRARY in `folder`. */
char *driver_for_benchmarks(const struct collection_host *host, enum side side, const char *folder,
                            GError **error);
