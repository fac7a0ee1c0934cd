/* The callbacks that an engine uses to add shards to the plan while it splits a collection. */
#pragma once

#include "coordinator/planning/planning.h"

/* A collection as the user named it. */
struct named_collection {
    const char *name;
    const char *diff_name; /* the diff side's build of it; NULL if it has none */
    bool is_workload;
};

/* Has the engine cut one collection, and adds it and its shards to the plan. `targets` and
 * `matched_globs` are as in struct collection_host. */
bool host_plan_collection(struct planning *planning, const struct engine *engine,
                          struct named_collection collection, GPtrArray *targets,
                          GHashTable *matched_globs, GError **error);
