/* Which blobs a plan needs. */
#pragma once

#include "protocol/blobs/blobs.h"
#include "protocol/plan/plan.h"

/* A set of digests in hex. */
GHashTable *plan_blobs_new_set(void);

/* Adds to `set` every blob that the plan names, and those that its trees name. A tree that is
 * missing or damaged counts as empty, and one that is in the set already is not read again. */
bool plan_blobs_collect(const struct plan *plan, struct blobs *blobs, GHashTable *set,
                        GError **error);
/* Calls blobs_claim() on every blob that the plan needs. A missing or damaged blob is an
 * ERROR_INPUT. */
bool plan_blobs_claim(const struct plan *plan, struct blobs *blobs, GError **error);
