/* The tasks that wait for a worker, and the order they leave in: priorities by weighted shares,
 * then the oldest run, then the longest task, with a preference for the cache that has its data.
 * Every operation takes O(log tasks + runs). Host and cache names are interned strings. */
#pragma once

#include "coordinator/scheduler/task.h"

/* The caller owns it, sets the first two members and zeroes the rest. Neither they nor the task
 * may change while it is queued. */
struct queue_entry {
    const struct task *task;
    bool is_retry; /* it has failed before */

    struct lane *lane; /* NULL unless queued */
    uint64_t serial;
    GSequenceIter *in_lane;
    GSequenceIter *in_cache;
    GList in_data;
};

/* Who asks, and for what. */
struct queue_taker {
    const char *host;
    const char *cache;
    unsigned worker_count; /* how many share the work */
    bool wants_retry;      /* only such entries, or only the others */
    bool skips_any_host;   /* only tasks that name its host */
};

struct queue;

struct queue *queue_new(void);
/* It must be empty. */
void queue_free(struct queue *queue);

void queue_add(struct queue *queue, struct queue_entry *entry);
void queue_remove(struct queue *queue, struct queue_entry *entry);
unsigned queue_length(const struct queue *queue);

/* What the taker should do next, or NULL. */
struct queue_entry *queue_choose(const struct queue *queue, const struct queue_taker *taker);
/* Removes the entry, charges its priority for it, and notes that `cache` now has its data. */
void queue_take(struct queue *queue, struct queue_entry *entry, const char *cache);
/* The cache that last took a task with this data, or NULL. */
const char *queue_holder(const struct queue *queue, const struct digest *data);
