/* Moves runs along: decides which steps each shard still needs, asks the dispatcher for those
 * that are not cached, and records their results. Runs that need one job share its task.
 * One thread at a time. Nothing is stored until driver_commit(). */
#pragma once

#include "coordinator/dispatch/dispatcher.h"
#include "coordinator/runs/progress.h"

struct driver;

struct driver *driver_new(struct store *store, struct dispatcher *dispatcher);
void driver_free(struct driver *driver);

/* Takes over a run, new or from before a restart. */
void driver_adopt(struct driver *driver, struct stored_run *run);
void driver_take_end(struct driver *driver, const struct task_end *end);
/* Has the workers' attempts stored with the next commit; see dispatcher_take_news(). False if there
 * is nothing new. */
bool driver_take_news(struct driver *driver, const char *owner, bool with_open);
/* False if it is not carrying out such a run. */
bool driver_cancel(struct driver *driver, int64_t id, const char *reason);

bool driver_commit(struct driver *driver, GError **error);

/* After the commit of a task's end: lets the dispatcher acknowledge it. */
void driver_settle(struct driver *driver, const struct digest *key);

/* After a commit: tells the progress of each run, and forgets those that have ended. */
typedef void (*driver_progress_fn)(int64_t id, const struct run_progress *progress, void *data);
void driver_publish(struct driver *driver, driver_progress_fn on_progress, void *data);
