/* The runs of one coordinator. A thread of its own takes the ends of tasks, many to a
 * transaction, and has each acknowledged only once it is on disk. Any thread may call it. */
#pragma once

#include "coordinator/dispatch/dispatcher.h"
#include "coordinator/runs/progress.h"

struct ledger;

/* `owner` marks its runs in the store. */
struct ledger *ledger_new(const char *state_folder, const char *owner, GError **error);
/* The dispatcher's on_end; `data` is the ledger. */
void ledger_take_end(struct task_end *end, void *data);
/* Also takes up the owner's unfinished runs. */
bool ledger_start(struct ledger *ledger, struct dispatcher *dispatcher, GError **error);
/* Stop the ledger, then the dispatcher, then free the ledger. */
void ledger_stop(struct ledger *ledger);
void ledger_free(struct ledger *ledger);

/* Takes the plan, whose blobs must be in the state folder. The run is on disk on return. */
bool ledger_submit(struct ledger *ledger, struct plan *plan, int64_t *id, GError **error);
/* An ERROR_INPUT if the run has ended or is not this coordinator's. */
bool ledger_cancel(struct ledger *ledger, int64_t id, const char *reason, GError **error);

/* False for a run that this ledger never had. It does not wait for the store. */
bool ledger_progress(struct ledger *ledger, int64_t id, struct run_progress *progress);

/* False once a write to the store has failed. The ledger then accepts nothing more, and the
 * coordinator should exit: a new one carries on from what is on disk. */
bool ledger_check(struct ledger *ledger, GError **error);
