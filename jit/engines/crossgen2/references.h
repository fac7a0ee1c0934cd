/* The assemblies that crossgen2 may look into while it compiles a collection. */
#pragma once

#include "jit/engines/common/collection.h"

/* A file among the stored references, only if something is missing. Each line has the file name of
 * an assembly, a tab, and what it needs and they lack. */
#define REFERENCES_MISSING_FILE "missing.txt"

/* Stores the references as a tree. They come from the collection's own folder, then the user's
 * --reference folders, and then a framework if those have no core library. The first file of each
 * name wins.
 *
 * `compiled` has the names of the files in `folder` that will be compiled. If one of them needs an
 * assembly that is missing, that is a warning; if it needs a damaged one, an ERROR_INPUT. */
bool references_plan(struct collection_host *host, const char *collection, const char *folder,
                     const GPtrArray *compiled, struct digest *tree, GError **error);

/* The folder that a path or dotnet:N stands for. */
char *references_folder(const struct collection_host *host, const char *name, GError **error);
