/* The workers of an embedded farm: local processes, or Slurm jobs. */
#pragma once

#include <uv.h>

#include "coordinator/runs/progress.h"

#define WORKER_GROUP_SIZE_MAX 1024

/* The arguments of start(). Only `loop` stays valid after the call. */
struct worker_group_setup {
    uv_loop_t *loop;
    const char *url;
    const char *folder;   /* private, on this machine */
    const char *key_file; /* in that folder */
    const struct run_progress *progress;
};

/* An implementation embeds this as its first member. */
struct worker_group {
    /* The IP address that the coordinator listens on, or NULL if the workers are on this machine.
     */
    const char *listen;
    /* Not called if the whole run comes from the cache. */
    bool (*start)(struct worker_group *group, const struct worker_group_setup *setup,
                  GError **error);
    /* False once the workers cannot finish the run. */
    bool (*check)(struct worker_group *group, GError **error);
    /* Called after start(), even if that failed. The loop runs until the group's handles are
     * closed. */
    void (*stop)(struct worker_group *group);
    void (*destroy)(struct worker_group *group);
};
