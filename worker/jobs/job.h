/* Does one task. It blocks, so the lease loop calls it on another thread. */
#pragma once

#include <jansson.h>
#include <stdatomic.h>

#include "worker/cache/cache.h"

/* What an engine process is held to. */
struct engine_limits {
    uint64_t time_ms;
    uint64_t hang_ms; /* for one context of an .mch */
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

/* For the jobs themselves: */

/* A result that is cached under a version must come from code of that version. */
bool job_check_version(const json_t *job, int version, GError **error);
GBytes *job_fetch(const struct workspace *workspace, const struct digest *digest, GError **error);
/* `content` is compressed already. */
bool job_publish(const struct workspace *workspace, GBytes *content, struct digest *digest,
                 GError **error);
