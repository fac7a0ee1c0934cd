/* Hands tasks to workers and takes their results: the scheduler, joined to nanomsg on a libuv
 * loop in a thread of its own. It knows nothing of runs. Every function may be called from any
 * thread, and none blocks. */
#pragma once

#include <jansson.h>

#include "protocol/digest.h"
#include "protocol/key.h"

enum task_priority {
    PRIORITY_NIGHTLY,
    PRIORITY_NORMAL,
    PRIORITY_PULL_REQUEST,
};

/* dispatcher_add() copies all of it. */
struct task {
    struct digest key;  /* adding a key again only raises its priority */
    const char *job;    /* JSON for job_run() */
    const char *label;  /* for logs and the timeline: "run 3 shard 17 base System.Linq.dll" */
    const char *host;   /* the platform its engine needs ("linux-x64"), or NULL for any */
    struct digest data; /* its bulky input: a worker that has held it is preferred */
    uint64_t cost_ms;
    enum task_priority priority;
};

/* How a task ended. Exactly one of `result` and `failure` is set. */
struct task_end {
    struct digest key;
    json_t *result;
    GError *failure; /* ERROR_INPUT as soon as a worker says so; else after the last retry */
    char *worker;
    uint64_t elapsed_ms;
};

void task_end_free(struct task_end *end);

/* Called on the loop, once for each task that was not withdrawn. It owns `end` and must not
 * block. The worker is not answered until dispatcher_settle(). */
typedef void (*task_end_fn)(struct task_end *end, void *data);

struct dispatcher_config {
    const char *address; /* nanomsg: "ipc://..." or "tcp://..." */
    const struct farm_key *key;
    task_end_fn on_end;
    void *data;
};

struct dispatcher;

struct dispatcher *dispatcher_start(const struct dispatcher_config *config, GError **error);
/* Waits for the loop to end, and frees it. */
void dispatcher_stop(struct dispatcher *dispatcher);

void dispatcher_add(struct dispatcher *dispatcher, const struct task *task);
/* No run wants the task any more; a worker that has it is told to drop it. */
void dispatcher_withdraw(struct dispatcher *dispatcher, const struct digest *key);
/* The task's end is stored: acknowledge it, and forget the task. */
void dispatcher_settle(struct dispatcher *dispatcher, const struct digest *key);
