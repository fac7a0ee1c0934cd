/* Reads the listings of a stored run's contexts. */
#pragma once

#include "coordinator/store/runs.h"
#include "protocol/results/pack.h"

/* Caches the packs that it has opened. Not thread-safe. */
struct listings;

struct listings *listings_new(const struct stored_run *run);
void listings_free(struct listings *listings);

/* Valid until the next listings_read(). */
struct context_listings {
    const struct context_entry *entries[SIDE_COUNT]; /* NULL for a side that lacks the context */
    struct text printed[SIDE_COUNT];                 /* empty for such a side */
};

bool listings_read(struct listings *listings, unsigned shard, const char *context,
                   struct context_listings *out, GError **error);

/* The entry to reproduce a side from: its own, or else the other's. NULL if there is neither. */
static inline const struct context_entry *listings_entry_for(const struct context_listings *found,
                                                             enum side side)
{
    return found->entries[side] ? found->entries[side] : found->entries[!side];
}
