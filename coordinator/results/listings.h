/* Reads the listings of a stored run's contexts. */
#pragma once

#include "coordinator/store/runs.h"
#include "protocol/results/pack.h"

/* Keeps the packs that it last opened. One thread at a time. */
struct listings;

struct listings *listings_new(const struct stored_run *run);
void listings_free(struct listings *listings);

/* Valid until the next call. */
struct context_listings {
    const struct context_entry *entries[SIDE_COUNT]; /* NULL for a side that lacks the context */
    struct text printed[SIDE_COUNT];                 /* then empty */
};

bool listings_read(struct listings *listings, unsigned shard, const char *context,
                   struct context_listings *out, GError **error);
