/* The workers of a run that has a coordinator to itself: processes here, or jobs on Slurm. */
#pragma once

#include <uv.h>

#include "coordinator/runs/progress.h"

#define WORKER_GROUP_SIZE_MAX 1024

/* What a worker group is told when there is work for it. Only the loop outlasts the call. */
struct worker_group_setup {
    uv_loop_t *loop;
    const char *url;
    const char *folder;   /* private, on this machine */
    const char *key_file; /* in that folder */
    const struct run_progress *progress;
};

/* Each kind of worker group starts its own struct with this one. */
struct worker_group {
    /* The IP address that the coordinator listens on, or NULL if the workers are on this machine.
     */
    const char *listen;
    /* Not called for a run that the cache answers. */
    bool (*start)(struct worker_group *group, const struct worker_group_setup *call,
                  GError **error);
    /* False once the workers cannot finish the run. */
    bool (*check)(struct worker_group *group, GError **error);
    /* Follows start(), even one that failed. The loop runs until the worker group has left it. */
    void (*stop)(struct worker_group *group);
    void (*destroy)(struct worker_group *group);
};
