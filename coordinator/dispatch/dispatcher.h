/* Hands tasks to workers and takes their results: the scheduler, joined to nanomsg on a libuv
 * loop in a thread of its own. It knows nothing of runs. Every function may be called from any
 * thread, and none blocks. */
#pragma once

#include "coordinator/scheduler/task.h"
#include "protocol/wire/key.h"

#define DISPATCHER_DEFAULT_LEASE_MS 30000

/* How a task ended. Exactly one of `result` and `failure` is set. */
struct task_end {
    struct digest key;
    json_t *result;
    GError *failure; /* ERROR_INPUT if the workers agree that the task cannot be done */
    char *worker;
    uint64_t elapsed_ms;
};

void task_end_free(struct task_end *end);

/* Called on the loop, once for each task that was not withdrawn in time. It owns `end` and must not
 * block. The worker is not answered until dispatcher_settle(). */
typedef void (*task_end_fn)(struct task_end *end, void *data);

struct dispatcher_config {
    const char *address; /* nanomsg: "ipc://..." or "tcp://..." */
    const struct farm_key *key;
    task_end_fn on_end;
    void *data;
    uint64_t lease_ms;       /* 0 for the default */
    bool reissue_stragglers; /* pointless between workers that share their cores */
    bool workers_are_alike;  /* see struct scheduler_config */
};

struct dispatcher;

struct dispatcher *dispatcher_start(const struct dispatcher_config *config, GError **error);
/* Waits for the loop to end, and frees it. */
void dispatcher_stop(struct dispatcher *dispatcher);

/* Calls between these two take effect together. A run's longest task then goes out first, and a
 * comparison goes to the worker that has just made its input. One batch at a time. */
void dispatcher_begin_batch(struct dispatcher *dispatcher);
void dispatcher_end_batch(struct dispatcher *dispatcher);

void dispatcher_add(struct dispatcher *dispatcher, const struct task *task);
/* No run wants the task any more; a worker that has it is told to drop it. */
void dispatcher_withdraw(struct dispatcher *dispatcher, const struct digest *key);
/* The task's end is stored: acknowledge it, and forget the task. */
void dispatcher_settle(struct dispatcher *dispatcher, const struct digest *key);

/* The rest wait for the message that the loop is handling. */

/* The workers, the queue and the counts since the start, as in docs/protocol.md's /api/v1/farm. */
json_t *dispatcher_snapshot(struct dispatcher *dispatcher);
/* Why no worker is at work for a run that needs `hosts`, a list that ends in NULL. NULL if one is,
 * or is about to be. */
char *dispatcher_why_waiting(struct dispatcher *dispatcher, int64_t run, const char *const *hosts);
/* What has happened since the last call, or NULL: "attempts" that ended, and by how much the
 * "counts" rose. `with_open` adds the open attempts that are new or changed; each comes again under
 * the same "id" when it ends. */
json_t *dispatcher_take_news(struct dispatcher *dispatcher, bool with_open);
