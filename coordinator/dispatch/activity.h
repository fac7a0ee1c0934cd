/* What the workers are doing and have done, for people and for monitoring. */
#pragma once

#include "coordinator/dispatch/peers.h"
#include "coordinator/scheduler/task.h"

enum attempt_end {
    ATTEMPT_DONE,
    ATTEMPT_FAILED,
    ATTEMPT_LOST,
    ATTEMPT_DROPPED, /* its result was no longer wanted, or its worker left */
    ATTEMPT_END_COUNT,
};

struct activity {
    uint64_t counts[ATTEMPT_END_COUNT];
    uint64_t busy_ms;
    uint64_t cache_hits, cache_misses, fetched_bytes;

    int64_t last_id;
    json_t *ended;        /* the attempts that are not yet taken as news */
    json_t *counts_taken; /* the counts as they were then */
};

void activity_init(struct activity *activity);
void activity_fini(struct activity *activity);

/* The worker is at work on the task, which may be known already. An attempt stays open until its
 * own worker ends it or is lost, even if another has done the task. */
void activity_begin(struct activity *activity, struct peer *peer, const struct task *task,
                    uint64_t now_ms);
/* Logs the end of the worker's attempt, if it has one, and counts it. `reason` may be NULL. */
void activity_end(struct activity *activity, struct peer *peer, enum attempt_end end,
                  uint64_t elapsed_ms, const char *reason);

/* Takes in the running totals that come with each of a worker's requests. */
void activity_count_cache(struct activity *activity, struct peer *peer, const json_t *request);

/* The counts since the start. */
json_t *activity_counts(const struct activity *activity, uint64_t reissues);
/* See dispatcher_take_news(). Without `peers`, open attempts are left out. */
json_t *activity_take_news(struct activity *activity, const struct peers *peers, uint64_t reissues,
                           uint64_t now_ms);
