/* The assemblies that crossgen2 may look into while it compiles a collection. */
#pragma once

#include "jit/engines/common/collection.h"

/* Stores them as a tree: those of the collection's own folder, of the user's --reference folders,
 * and of a framework if those have none. The first of a name wins. It is an ERROR_INPUT if one that
 * the `compiled` files of the folder need is damaged, since crossgen2 would silently leave out
 * their methods. */
bool references_plan(struct collection_host *host, const char *collection, const char *folder,
                     const GPtrArray *compiled, struct digest *tree, GError **error);

/* The folder that a path or dotnet:N stands for. */
char *references_folder(const struct collection_host *host, const char *name, GError **error);
