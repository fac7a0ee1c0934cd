/* Plans a collection of assemblies, or two builds of one, for any engine that compiles them. */
#pragma once

#include "jit/engines/common/references.h"

/* One assembly, for one target and mode. */
struct assembly_piece {
    struct shard_input inputs[SIDE_COUNT];
    const char *paths[SIDE_COUNT]; /* NULL where the input is absent */
    uint64_t bytes;                /* of the larger file */
};

struct assembly_cutter {
    const char *const *default_targets; /* ends with NULL */
    struct references_rules references;
    /* Adds its shards to the host. */
    bool (*add_shards)(struct collection_host *host, const struct assembly_piece *piece,
                       GError **error);
};

/* `named` is an assembly, a folder or dotnet:N. */
bool assembly_collection_cut(struct collection_host *host, const char *named,
                             const struct assembly_cutter *cutter, GError **error);
