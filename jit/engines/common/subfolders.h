/* A collection is the assemblies directly in a folder. This finds those that lie deeper, so that
 * the user can be told that they are left out. */
#pragma once

#include "jit/engines/common/collection.h"

/* Whether a file with this name would be compiled if it were in the collection's own folder. */
typedef bool (*subfolders_wants_fn)(const struct collection_host *host, const char *name);

/* "2 assemblies in subfolders (a/A.dll, b/B.dll)", or NULL if there are none with code. It does not
 * look into links to folders, hidden folders or the state folder. A folder that the user named as
 * another collection does not count. */
char *subfolders_describe(struct collection_host *host, const char *folder,
                          subfolders_wants_fn wants);
