/* Pairs the listings of two streams by name and tier. Namesakes, which share both, pair in their
 * order of appearance. */
#pragma once

#include "jit/analysis/spool.h"
#include "jit/analysis/stream.h"
#include "jit/model/row.h"

/* A side with no listing has ordinal 0. False, with *error set, stops the pairing. */
typedef bool (*pairing_fn)(const struct stream_listing pair[SIDE_COUNT], void *data,
                           GError **error);

struct pairing_spec {
    struct stream *streams[SIDE_COUNT];
    struct spool *spool; /* holds a listing until its partner comes */
    /* If each stream has just one listing, pair them even if their tiers, or names, differ. */
    bool lone_pair_ignores_tier;
    bool lone_pair_ignores_name;
    /* Namesakes with equal code pair first. This is slower: every listing that differs must wait.
     */
    bool matches_code;
    GHashTable *only[SIDE_COUNT]; /* the ordinals of the listings to pair; NULL for all */
    pairing_fn on_pair;
    void *data;
};

/* Calls on_pair for every chosen listing of both streams, in no set order. */
bool pairing_run(const struct pairing_spec *spec, GError **error);
