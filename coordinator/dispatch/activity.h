/* What the farm has been doing lately, for people and for monitoring. None of it is stored. */
#pragma once

#include "coordinator/dispatch/peers.h"
#include "coordinator/scheduler/scheduler.h"

enum attempt_end {
    ATTEMPT_DONE,
    ATTEMPT_FAILED,
    ATTEMPT_LOST,
    ATTEMPT_END_COUNT,
};

/* Starts as zeroes. */
struct activity {
    GQueue attempts; /* the newest last */
    uint64_t counts[ATTEMPT_END_COUNT];
    uint64_t busy_ms;
    uint64_t cache_hits, cache_misses, fetched_bytes;
};

void activity_fini(struct activity *activity);

/* Logs an attempt that has just ended, and counts it for the farm and the worker. `reason` may
 * be NULL. */
void activity_record(struct activity *activity, struct peer *peer, const struct task *task,
                     enum attempt_end end, uint64_t elapsed_ms, const char *reason);

/* Takes in the running totals that come with each of a worker's requests. */
void activity_count_cache(struct activity *activity, struct peer *peer, const json_t *request);

json_t *activity_snapshot(const struct activity *activity, const struct peers *peers,
                          const struct scheduler *scheduler, unsigned attempts_max);
