/* The coordinator's end of the message socket. It passes on only requests that are authentic and
 * new, and holds each until it is answered. */
#pragma once

#include "protocol/wire/message.h"

/* One worker's try at a task. */
struct attempt {
    struct task *task; /* a copy; NULL if there is no attempt */
    int64_t id;
    uint64_t start_ms;
    const char *told_state; /* what it was last given out as, while open */
};

/* One session: a slot of a worker process. */
struct peer {
    char *session;
    char *name;
    char *host;
    char *cache;
    char *machine; /* may be NULL */
    uint64_t joined_ms;
    uint64_t heard_ms;

    /* The dispatcher's: */
    struct digest awaited; /* its result for this task is not stored yet */
    struct attempt attempt;
    bool was_lost; /* it fell silent for a whole lease, and has not been heard since */
    uint64_t done_count, failed_count, busy_ms;
    char *last_fault; /* why its last failed attempt failed, or NULL */
    json_int_t cache_hits, cache_misses, fetched_bytes;

    json_int_t sequence;
    void *route; /* nanomsg's return address, while a request is held */
};

struct peers {
    const struct farm_key *key;
    void (*on_request)(struct peer *peer, json_t *request, void *data);
    void *data;
    uint64_t ticket_life_ms;
    uint64_t heartbeat_ms; /* how often a worker is to be heard; every reply says so */

    uv_loop_t *loop;
    struct message_socket socket;
    struct random_id boot;
    GHashTable *by_session;
    uint64_t refused_count;
};

/* Set the first five members, and zero the rest. `on_readable` should call peers_receive(). */
bool peers_init(struct peers *peers, const char *address, uv_loop_t *loop, uv_poll_cb on_readable,
                GError **error);
void peers_fini(struct peers *peers);

/* Handles some of the messages that have arrived. */
void peers_receive(struct peers *peers);
struct peer *peers_find(const struct peers *peers, const char *session);
/* Answers the held request, if there is one. Takes the reference to `reply`. */
void peers_reply(struct peers *peers, struct peer *peer, json_t *reply);
/* Whether it has missed several heartbeats. */
bool peers_is_silent(const struct peers *peers, const struct peer *peer, uint64_t now_ms);
/* Frees the peers that have been silent so long that their tickets have expired. */
void peers_forget_silent(struct peers *peers);
