/* What a shard of a run has come to so far. */
#pragma once

#include "base/digest.h"

/* A side's pack is stored under side_name(). The kinds of run choose the other names. */
#define RESULT_COMPARISON "comparison"

struct named_result {
    const char *name; /* interned */
    struct digest file;
};

/* All zeroes has nothing yet. */
struct stored_shard {
    struct named_result *results;
    unsigned result_count;
    struct digest final; /* the result that reports are made from; set once it is accepted */
    char *failure;
};

static inline bool stored_shard_is_finished(const struct stored_shard *shard)
{
    return digest_is_set(&shard->final) || shard->failure;
}

/* NULL if it has none of that name. Valid until the shard's results change. */
const struct digest *stored_shard_find(const struct stored_shard *shard, const char *name);
void stored_shard_set(struct stored_shard *shard, const char *name, const struct digest *file);
void stored_shard_remove(struct stored_shard *shard, const char *name);
void stored_shard_fini(struct stored_shard *shard);
