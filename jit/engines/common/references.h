/* The assemblies that an engine may look into while it compiles a collection. */
#pragma once

#include "jit/engines/common/collection.h"

#define CORE_LIBRARY_FILE "System.Private.CoreLib.dll"
/* A file among the stored references, only if something is missing. Each line has the file name of
 * an assembly, a tab, and what it needs and they lack. */
#define REFERENCES_MISSING_FILE "missing.txt"

struct references_rules {
    bool brings_framework; /* the engine has one, so none is stored unless the user names it */
    /* Adds files of the engine's own to `files`, as for store_tree(). May be NULL. */
    bool (*add_files)(struct collection_host *host, GHashTable *files, GError **error);
};

struct references_request {
    const struct references_rules *rules;
    enum side side;
    const char *collection; /* for messages */
    const char *folder;
    const GPtrArray *compiled; /* the names of the files in `folder` that will be compiled */
};

/* Stores the references as a tree. They come from the collection's own folder, then the user's
 * --reference folders, and then a framework if those have no core library. The first file of each
 * name wins.
 *
 * If a compiled file needs an assembly that is missing, that is a warning; if it needs a damaged
 * one, an ERROR_INPUT. */
bool references_plan(struct collection_host *host, const struct references_request *request,
                     struct digest *tree, GError **error);

/* The folder that a path or dotnet:N stands for. */
char *references_folder(const struct collection_host *host, const char *name, GError **error);
