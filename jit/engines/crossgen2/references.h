/* The assemblies that crossgen2 may look into while it compiles a collection. */
#pragma once

#include "coordinator/planning/planner.h"

/* Stores them as a tree and lists their folders in the collection: its own folder, the user's
 * --reference folders, and a framework if those have none. The first of a name wins. */
bool references_plan(struct planning *planning, struct plan_collection *collection,
                     struct digest *tree, GError **error);

/* The folder that a path or dotnet:N stands for. */
char *references_folder(const struct planning *planning, const char *name, GError **error);
