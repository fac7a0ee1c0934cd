/* The --state folder:
 *
 *   store.db    runs, the caches' indexes, and the rows that are not `same`
 *   blobs/      inputs, packs and comparisons, by digest
 *   releases/   what dotnet:N stands for
 *   series/     a lock for each nightly series
 *   slices/     how each .mch was cut, so that it is not read again
 *   scratch/    the folders of local workers, while a command runs
 */
#pragma once

#include "base/error.h"

/* Makes the folder, and the state folder if need be. */
char *state_subfolder(const char *state_folder, const char *name, GError **error);

static inline char *state_blob_folder(const char *state_folder, GError **error)
{
    return state_subfolder(state_folder, "blobs", error);
}
