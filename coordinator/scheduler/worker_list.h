/* The workers that are alive: which of them wait for work, and how far each can be trusted. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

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

struct member {
    char *id;
    const char *host;  /* interned */
    const char *cache; /* interned */
    enum standing standing;
    unsigned failures_in_a_row;
    uint64_t failed_ms;
    uint64_t heard_ms;
    struct lease lease;
    double recent_cost_ms, recent_elapsed_ms; /* of its tasks, the latest counting most */

    bool is_waiting;
    GList in_heard, in_waiting, in_cache;
};

struct roster {
    GHashTable *members;          /* by id */
    GQueue heard;                 /* the longest silent first */
    GQueue waiting;               /* the next to be served first */
    GHashTable *waiting_by_cache; /* cache -> GQueue */
    GHashTable *standings;        /* host, or NULL for all -> count of each standing */
};

void roster_init(struct roster *roster);
/* It must be empty. */
void roster_fini(struct roster *roster);

/* Finds or adds the worker, and notes that it was heard. */
struct member *roster_hear(struct roster *roster, const char *id, const char *host,
                           const char *cache, uint64_t now_ms);
/* Frees it. */
void roster_remove(struct roster *roster, struct member *member);

void roster_set_waiting(struct roster *roster, struct member *member, bool is_waiting);
/* Moves a waiting worker of this cache, a different one each time, to the head of the line. */
void roster_favour(struct roster *roster, const char *cache);

/* Puts the fastest at the head of the line. */
void roster_sort_waiting(struct roster *roster);

/* Learns its speed from a task that it finished. */
void roster_note_time(struct member *member, uint64_t cost_ms, uint64_t elapsed_ms);
/* How long it should need for a task. */
uint64_t roster_predict_ms(const struct member *member, uint64_t cost_ms);

void roster_note_success(struct roster *roster, struct member *member);
void roster_note_failure(struct roster *roster, struct member *member, uint64_t now_ms);
/* Whether a worker of better standing is alive on `host`, or anywhere if that is NULL. */
bool roster_has_better(const struct roster *roster, const struct member *member, const char *host);
