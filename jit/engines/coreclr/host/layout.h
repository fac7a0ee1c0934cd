/* The files that the runtime is to find. */
#pragma once

#include "jit/engines/coreclr/host/options.h"

/* The paths of the assemblies, with the first of each name. */
struct list layout_find_assemblies(const struct options *options);

/* The runtime takes its JITs and its core library only from its own folder. This makes a temporary
 * one of links, with `jit` under the name `jit_name`. It is removed when the process ends normally.
 */
char *layout_make_runtime(const struct options *options, struct list assemblies, const char *jit,
                          const char *jit_name);
