/* Runs one job at a time on a thread of its own, each in a new folder. */
#pragma once

#include <uv.h>

#include "worker/jobs/job.h"

typedef json_t *(*job_fn)(const json_t *job, const struct workspace *workspace, GError **error);

struct runner {
    job_fn run_job;
    struct cache *cache;
    struct engine_limits limits;
    /* Called on the loop. It owns `outcome`: the members of a result message that say how the
     * job went. */
    void (*on_finished)(json_t *outcome, void *data);
    void *data;

    atomic_bool cancel;
    bool is_busy;
    GThread *thread;
    uv_async_t *ended;
    char *job;
    json_t *outcome;
};

/* Fails, with advice, if a sandbox is wanted and this machine cannot make one. */
bool runner_check(struct runner *runner, GError **error);

/* It must not be busy. */
void runner_start(struct runner *runner, uv_loop_t *loop, const char *job);
