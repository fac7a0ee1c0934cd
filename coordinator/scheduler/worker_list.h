/* The workers that are alive: which of them wait for work, and how far each can be trusted. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A worker that fails this often in a row is set aside, for longer each time, as long as a
 * better one is alive. */
#define WORKER_SET_ASIDE_FAILURES 3

enum standing {
    STANDING_SUSPECT, /* its last task failed */
    STANDING_NEW,
    STANDING_PROVEN, /* its last task succeeded */
    STANDING_COUNT,
};

struct lease {
    struct assignment *assignment; /* NULL for no lease */
    uint64_t epoch;
    uint64_t start_ms;
};

struct machine {
    char *name;
    unsigned workers;
    unsigned leases;
    unsigned whole_leases; /* those of tasks that need it to themselves */
};

struct member {
    char *id;
    const char *host;  /* interned */
    const char *cache; /* interned */
    struct machine *machine;
    enum standing standing;
    unsigned failures_in_a_row;
    uint64_t failed_ms;
    uint64_t heard_ms;
    struct lease lease;
    double recent_cost_ms, recent_elapsed_ms; /* of its tasks, the latest counting most */

    bool is_waiting;
    GList in_heard, in_waiting, in_cache;
};

struct worker_list {
    GHashTable *members;          /* by id */
    GHashTable *machines;         /* by name */
    GQueue heard;                 /* the longest silent first */
    GQueue waiting;               /* the next to be served first */
    GHashTable *waiting_by_cache; /* cache -> GQueue */
    GHashTable *standings;        /* host, or NULL for all -> count of each standing */
};

void worker_list_init(struct worker_list *workers);
/* It must be empty. */
void worker_list_fini(struct worker_list *workers);

/* Finds or adds the worker, and notes that it was heard. */
struct member *worker_list_hear(struct worker_list *workers, const char *id, const char *host,
                                const char *cache, const char *machine, uint64_t now_ms);
/* Frees it. */
void worker_list_remove(struct worker_list *workers, struct member *member);

void worker_list_set_waiting(struct worker_list *workers, struct member *member, bool is_waiting);
/* Moves a waiting worker of this cache, a different one each time, to the head of the line. */
void worker_list_favour(struct worker_list *workers, const char *cache);

/* Puts the fastest at the head of the line. */
void worker_list_sort_waiting(struct worker_list *workers);

/* Learns its speed from a task that it finished. */
void worker_list_note_time(struct member *member, uint64_t cost_ms, uint64_t elapsed_ms);
/* How long it should need for a task. */
uint64_t worker_list_predict_ms(const struct member *member, uint64_t cost_ms);

void worker_list_note_success(struct worker_list *workers, struct member *member);
void worker_list_note_failure(struct worker_list *workers, struct member *member, uint64_t now_ms);
/* It failed where another succeeded, which sets it aside at once. */
void worker_list_note_contradiction(struct worker_list *workers, struct member *member,
                                    uint64_t now_ms);
/* The workers on `host`, or anywhere if that is NULL, whose last task did not fail. */
unsigned worker_list_count_unsuspected(const struct worker_list *workers, const char *host);
/* Whether a worker of better standing is alive on `host`, or anywhere if that is NULL. */
bool worker_list_has_better(const struct worker_list *workers, const struct member *member,
                            const char *host);
