/* The runs of one coordinator. A thread of its own takes the ends of tasks, many to a
 * transaction, and has each acknowledged only once it is on disk. Any thread may call it. */
#pragma once

#include "coordinator/dispatch/dispatcher.h"
#include "coordinator/runs/progress.h"

struct run_manager;

/* `owner` marks its runs in the store. */
struct run_manager *run_manager_new(const char *state_folder, const char *owner, GError **error);
/* The dispatcher's on_end; `data` is the run manager. */
void run_manager_take_end(struct task_end *end, void *data);
/* Also takes up the owner's unfinished runs. */
bool run_manager_start(struct run_manager *manager, struct dispatcher *dispatcher, GError **error);
/* Otherwise each large run gets a merger, which stores its pages. */
void run_manager_leave_merging(struct run_manager *manager);
/* Stop the run manager, then the dispatcher, then free the run manager. */
void run_manager_stop(struct run_manager *manager);
void run_manager_free(struct run_manager *manager);

/* Takes the plan, whose blobs must be in the state folder. The run is on disk on return.
 * `token` is the name of the token that starts it, or NULL. */
bool run_manager_submit(struct run_manager *manager, struct plan *plan, const char *token,
                        int64_t *id, GError **error);
/* An ERROR_INPUT if the run has ended or is not this coordinator's. */
bool run_manager_cancel(struct run_manager *manager, int64_t id, const char *reason,
                        GError **error);

/* False for a run that this run manager never had. It does not wait for the store. */
bool run_manager_progress(struct run_manager *manager, int64_t id, struct run_progress *progress);
/* Sets progress->waiting. */
void run_manager_explain_wait(struct run_manager *manager, int64_t id,
                              struct run_progress *progress);

/* False once a write to the store has failed. The run manager then accepts nothing more, and the
 * coordinator should exit: a new one carries on from what is on disk. */
bool run_manager_check(struct run_manager *manager, GError **error);
