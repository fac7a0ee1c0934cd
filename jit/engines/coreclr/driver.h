/* The driver is a small .NET program, in driver/. It is compiled on the client, by the user's SDK.
 */
#pragma once

#include "jit/engines/common/collection.h"

/* Not a .dll, so that the runtime does not take it for one of the references. */
#define DRIVER_FILE "jitfarm-driver.exe"

/* Compiles it unless the state folder has it, and adds it to `files`, as for store_tree(). Its
 * folder becomes the last of each side's reference folders. */
bool driver_add(struct collection_host *host, GHashTable *files, GError **error);
