/* A job's private folder on a worker: the files that go into it, and the results that leave it. */
#pragma once

#include <jansson.h>

#include "jit/engines/common/workspace.h"
#include "worker/cache/cache.h"

#define WORKSPACE_AMPLE_MEMORY_MB 512

/* What an engine process is held to. */
struct engine_limits {
    uint64_t time_ms;
    uint64_t hang_ms; /* for one context of an .mch */
    uint64_t memory_bytes;
    uint64_t output_bytes; /* for each file */
    unsigned threads;      /* see struct engine_workspace; 0 is 1 */
    bool sandbox;          /* run it in bubblewrap */
};

struct workspace {
    struct engine_workspace lent; /* first, so that a pointer to it is a pointer to this */
    struct cache *cache;          /* may be NULL for a job that names no blob */
    struct engine_limits limits;
    const atomic_bool *cancel; /* may be NULL */
};

/* The folder is empty, and on the cache's file system. */
struct workspace workspace_of(const char *folder, struct cache *cache, struct engine_limits limits,
                              const atomic_bool *cancel);

/* Whether the memory limit is so low that an engine may fail for that alone. */
bool workspace_lacks_memory(const struct workspace *workspace);

/* Puts the input and its references where the engines expect them. */
bool workspace_add_input(const struct workspace *workspace, const struct shard_input *input,
                         GError **error);

GBytes *workspace_fetch(const struct workspace *workspace, const struct digest *digest,
                        GError **error);
/* Sends content that is compressed already to the coordinator, and names it in `result`. */
bool workspace_publish(const struct workspace *workspace, GBytes *content, json_t *result,
                       const char *name, GError **error);
