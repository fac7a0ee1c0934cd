/* Plans a collection of assemblies: one shard for each assembly, target and mode. */
#pragma once

#include "coordinator/planning/planner.h"

/* `named` is an assembly, a folder or dotnet:N. */
bool assemblies_plan(struct planning *planning, const char *named, GError **error);

/* Once every collection is planned: refuses an --assembly pattern that matched nothing. */
bool assemblies_check_globs(const struct planning *planning, GError **error);
