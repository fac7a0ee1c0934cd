/* A worker process: it finds the coordinator, and keeps its slots connected to it. */
#pragma once

#include "protocol/wire/key.h"
#include "worker/runner.h"

#define WORKER_JOBS_MAX 1024

struct worker_config {
    const char *url;
    const struct farm_key *key;
    const char *ca_file; /* may be NULL */
    const char *name;
    const char *machine; /* what its processors are shared by; may be NULL */
    unsigned jobs;       /* how many tasks it does at once; 0 is 1 */
    const char *cache_folder;
    uint64_t cache_limit_bytes;
    struct engine_limits limits;
    uint64_t idle_limit_ms; /* it leaves after this long without a task; 0 for never */
    unsigned tries_max;     /* to reach the coordinator, in a row; 0 for no limit */
    job_fn run_job;
};

/* Works until SIGTERM, SIGINT or the idle limit, and outlasts the coordinator's absence. Fails
 * if the coordinator refuses the key, is of another version, or is not reached in `tries_max`
 * tries. */
bool worker_run(const struct worker_config *config, GError **error);
