/* The workers of a run that has a coordinator to itself: processes here, or jobs on Slurm. */
#pragma once

#include <uv.h>

#include "coordinator/runs/progress.h"

#define CREW_SIZE_MAX 1024

/* What a crew is told when there is work for it. Only the loop outlasts the call. */
struct crew_call {
    uv_loop_t *loop;
    const char *url;
    const char *folder;   /* private, on this machine */
    const char *key_file; /* in that folder */
    const struct run_progress *progress;
};

/* Each kind of crew starts its own struct with this one. */
struct crew {
    /* The IP address that the coordinator listens on, or NULL if the workers are on this machine.
     */
    const char *listen;
    /* Not called for a run that the cache answers. */
    bool (*start)(struct crew *crew, const struct crew_call *call, GError **error);
    /* False once the workers cannot finish the run. */
    bool (*check)(struct crew *crew, GError **error);
    /* Follows start(), even one that failed. The loop runs until the crew has left it. */
    void (*stop)(struct crew *crew);
    void (*destroy)(struct crew *crew);
};
