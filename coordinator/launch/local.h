/* Carries out one run on this machine, with a coordinator and worker processes of its own. */
#pragma once

#include "coordinator/runs/progress.h"

#define LOCAL_JOBS_MAX 1024

struct local_config {
    const char *state_folder;
    unsigned jobs;
    unsigned time_limit_s; /* for one engine process; 0 for the worker's default */
    unsigned hang_limit_s; /* for one context; likewise */
    /* Called about twenty times a second, and when the run ends. May be NULL. */
    void (*on_progress)(int64_t id, const struct run_progress *progress, void *data);
    void *data;
};

/* Takes the plan. True when the run has ended in the store, in whatever state; SIGINT, SIGTERM
 * and SIGHUP cancel it. No process is left on return. */
bool local_run(const struct local_config *config, struct plan *plan, int64_t *id, GError **error);
