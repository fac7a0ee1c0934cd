/* What the coordinator says to workers: their requests become the scheduler's events, and its
 * decisions become replies. It belongs to the dispatcher's loop. */
#pragma once

#include "coordinator/dispatch/activity.h"
#include "coordinator/dispatch/dispatcher.h"
#include "coordinator/scheduler/scheduler.h"

struct exchange {
    struct farm_key key;
    struct peers peers;
    struct scheduler *scheduler;
    struct activity activity;
    GHashTable *awaiting; /* key of an ended task -> session that waits for its storing */
    GQueue ends;          /* struct task_end, for the dispatcher to pass on */
};

/* `exchange` must be zeroed, and is the data of `on_readable`'s handle. End it with
 * exchange_fini() even after a failure. */
bool exchange_init(struct exchange *exchange, const struct dispatcher_config *config,
                   uv_loop_t *loop, uv_poll_cb on_readable, GError **error);
void exchange_fini(struct exchange *exchange);

void exchange_add(struct exchange *exchange, const struct task *task);
void exchange_settle(struct exchange *exchange, const struct digest *key);
/* Answers the requests that have been held for a heartbeat, and forgets silent workers. */
void exchange_tick(struct exchange *exchange);
