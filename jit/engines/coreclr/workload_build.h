/* One build of a workload, on the client: its program, what that needs, and its stored folder. */
#pragma once

#include "jit/engines/common/collection.h"
#include "jit/engines/coreclr/app_config.h"

struct workload_build {
    GStrv words; /* as they were typed */
    char *program;
    char *folder;
    struct app_config config;
    GStrv reference_folders; /* like all of the input but its name, set when it is stored */
    struct shard_input input;
};

/* Zero the build first, and call workload_build_fini() even on failure. */
bool workload_build_open(struct workload_build *build, const char *command, GError **error);
void workload_build_fini(struct workload_build *build);

/* An ERROR_INPUT unless the side that use_target() found can run it. */
bool workload_build_check_needs(const struct collection_host *host,
                                const struct workload_build *build, enum side side, GError **error);
/* `driver` is the path of a program to run in place of the build's, or NULL. */
bool workload_build_store(struct collection_host *host, struct workload_build *build,
                          enum side side, const char *driver, GError **error);
