/* The callbacks that an engine uses to add shards to the plan while it splits a collection. */
#pragma once

#include "coordinator/planning/planning.h"

/* `targets` are those that the user named. See struct collection_host for `matched_globs`. */
bool host_plan_collection(struct planning *planning, const struct engine *engine,
                          const char *collection, GPtrArray *targets, GHashTable *matched_globs,
                          GError **error);
