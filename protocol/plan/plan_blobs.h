/* Which blobs a plan needs. */
#pragma once

#include "protocol/plan/plan.h"

/* A set of digests in hex. */
GHashTable *plan_blobs_new_set(void);

/* Adds to `set` every blob that the plan names, and those of its trees that are in the folder.
 * A tree that is in the set already is not read again. */
bool plan_blobs_collect(const struct plan *plan, const char *blob_folder, GHashTable *set,
                        GError **error);
