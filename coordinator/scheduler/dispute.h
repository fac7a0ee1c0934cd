/* What the attempts at one task have blamed on the JIT or its input. The machine may be the real
 * cause, so blame is believed only once it has repeated, on another worker if there is one. */
#pragma once

#include "base/digest.h"
#include "coordinator/scheduler/worker_list.h"

/* A task fails after this many attempts that do not agree. */
#define DISPUTE_ATTEMPTS_MAX 6
/* That a task cannot be done ends its whole run, so up to this many workers must say so. */
#define DISPUTE_REFUSALS_ENOUGH 4

struct testimony {
    char *worker_id;
    struct digest blame; /* unset if the worker said that the task cannot be done */
    bool is_overruled;
};

struct dispute {
    struct worker_list *workers;
    const char *host; /* of the task: interned, or NULL for any */
    bool workers_are_alike;
    struct testimony testimonies[DISPUTE_ATTEMPTS_MAX];
    unsigned count;
};

enum dispute_state {
    DISPUTE_OPEN,
    DISPUTE_BELIEVED, /* the latest testimony stands */
    DISPUTE_UNSETTLED,
};

struct dispute *dispute_new(struct worker_list *workers, const char *host, bool workers_are_alike);
void dispute_free(struct dispute *dispute);

/* Whether this worker should make the next attempt. */
bool dispute_wants(const struct dispute *dispute, const struct member *member);

/* `blame` is NULL if the worker says that the task cannot be done. Workers that prove wrong are
 * set aside, here and in dispute_dismiss(). */
enum dispute_state dispute_hear(struct dispute *dispute, const struct member *member,
                                const struct digest *blame, uint64_t now_ms);
/* An attempt succeeded with no blame. */
void dispute_dismiss(struct dispute *dispute, const struct member *member, uint64_t now_ms);
