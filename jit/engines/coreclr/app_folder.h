/* A workload's folder, on its way to a worker. A stored tree is flat, so each file's name there is
 * its path, escaped. */
#pragma once

#include "jit/engines/common/collection.h"

#define APP_FOLDER_MAX_FILES 20000
#define APP_FOLDER_MAX_BYTES ((uint64_t)4 << 30)

/* Adds all that is below `folder` to `files`, as for store_tree(). It leaves out the state folder,
 * hidden folders and links to folders. */
bool app_folder_store(struct collection_host *host, const char *folder, GHashTable *files,
                      GError **error);

/* Makes `copy` a writable copy of the folder, from such a tree in `flat`. */
bool app_folder_copy(const char *flat, const char *copy, GError **error);
