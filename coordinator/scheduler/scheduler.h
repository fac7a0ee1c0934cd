/* Decides who does what. It is pure: events and the time go in, and decisions come out through
 * return values and callbacks. Any event may be repeated or late. docs/protocol.md has the state
 * diagram. */
#pragma once

#include "coordinator/scheduler/task.h"

/* A task ends as a failure after this many reported failures, or this many lost leases. */
#define SCHEDULER_FAILURES_MAX 4
#define SCHEDULER_LOSSES_MAX 6

/* The callbacks must not call the scheduler. */
struct scheduler_config {
    uint64_t lease_ms; /* a worker that is silent for this long is gone */
    bool reissue_stragglers;
    void (*on_grant)(const char *worker_id, const struct task *task, uint64_t epoch, void *data);
    /* `task` is NULL if it held none. If `gave_up`, the task has ended. */
    void (*on_loss)(const char *worker_id, const struct task *task, bool gave_up, void *data);
    void *data;
    bool workers_are_alike; /* on one machine with the same limits, so any may confirm blame */
};

/* Who sent an event, and when it came. Being heard renews the worker's lease. */
struct caller {
    const char *id; /* one worker process, which does one task at a time */
    const char *host;
    const char *cache; /* workers with the same one share their data */
    uint64_t now_ms;
    const char
        *machine; /* workers with the same one share their processors; NULL if it has its own */
};

struct scheduler;

struct scheduler *scheduler_new(const struct scheduler_config *config);
void scheduler_free(struct scheduler *scheduler);

/* Follow a batch of these with scheduler_advance(). */
void scheduler_add(struct scheduler *scheduler, const struct task *task);
/* Forgets the task, unless it has ended. */
void scheduler_withdraw(struct scheduler *scheduler, const struct digest *key);
/* Forgets the task if it has ended. Until then, adding it again does nothing. */
void scheduler_settle(struct scheduler *scheduler, const struct digest *key);
/* NULL if there is no such task. */
const struct task *scheduler_find(const struct scheduler *scheduler, const struct digest *key);

/* Ends the leases of silent workers, and serves the workers that wait. */
void scheduler_advance(struct scheduler *scheduler, uint64_t now_ms);

/* The worker is idle: it is granted a task now, or waits for one. If it already has a lease, the
 * grant was lost, and is sent again. */
void scheduler_ask(struct scheduler *scheduler, const struct caller *caller);
/* It no longer waits. */
void scheduler_rest(struct scheduler *scheduler, const char *worker_id);
/* It is gone, and its task is queued again with no blame. */
void scheduler_leave(struct scheduler *scheduler, const char *worker_id);

/* The worker is busy with the task. Returns the epoch of its lease, or 0 if it should drop the
 * task. One that had lost its lease, as all do in a restart, gets a new one if the task is queued
 * or may be reissued. */
uint64_t scheduler_heartbeat(struct scheduler *scheduler, const struct caller *caller,
                             const struct digest *key);

/* What a worker says of its task. */
enum claim {
    CLAIM_DONE,
    CLAIM_BLAME,      /* done, but with a crash, a hang or damage that has to repeat */
    CLAIM_FAILED,     /* another attempt may succeed */
    CLAIM_IMPOSSIBLE, /* no worker could do it */
};

enum ruling {
    RULING_IGNORED,
    RULING_RETRY,
    /* One of these is given once for a task. */
    RULING_ENDED,     /* as the worker claims */
    RULING_UNSETTLED, /* as a failure, since its attempts never agreed on the blame */
};

/* Equal keys give equal results, so the first CLAIM_DONE ends the task, under whatever epoch. Other
 * claims count only under the worker's present lease. `blame` goes with CLAIM_BLAME, and is equal
 * for attempts that met the same fault. */
enum ruling scheduler_report(struct scheduler *scheduler, const struct caller *caller,
                             const struct digest *key, uint64_t epoch, enum claim claim,
                             const struct digest *blame);

struct scheduler_counts {
    unsigned queued;
    unsigned leases;
    uint64_t reissues;
};

struct scheduler_counts scheduler_count(const struct scheduler *scheduler);

struct worker_view {
    bool is_alive;
    bool is_set_aside;
    const struct task *task; /* NULL if it has no lease */
};

struct worker_view scheduler_view(const struct scheduler *scheduler, const char *worker_id,
                                  uint64_t now_ms);
