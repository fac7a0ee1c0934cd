/* Pairs the listings of two streams by name, tier and order of appearance. */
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
    /* Two streams of one listing each are one context, whatever the tiers, or even the names. */
    bool lone_pair_ignores_tier;
    bool lone_pair_ignores_name;
    pairing_fn on_pair;
    void *data;
};

/* Calls on_pair for every listing of both streams, in no set order. */
bool pairing_run(const struct pairing_spec *spec, GError **error);
