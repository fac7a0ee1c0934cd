/* Does one task. It blocks, so the lease loop calls it on another thread. */
#pragma once

#include <jansson.h>
#include <stdatomic.h>

#include "worker/cache.h"

/* What an engine process is held to. */
struct engine_limits {
    uint64_t time_ms;
    uint64_t memory_bytes;
    uint64_t output_bytes; /* for each file */
    bool sandbox;          /* run it in bubblewrap */
};

struct workspace {
    const char *folder; /* empty, private to this job, on the cache's file system */
    struct cache *cache;
    struct engine_limits limits;
    const atomic_bool *cancel;
};

/* The result names its files by digest, and they are already with the coordinator. An
 * ERROR_INPUT means that no worker could do this job. */
json_t *job_run(const json_t *job, const struct workspace *workspace, GError **error);
