/* A worker's end of the message socket. Each of its slots has a session on that one connection,
 * with one request at a time: numbered, sealed and carrying the coordinator's latest ticket. */
#pragma once

#include "protocol/wire/http_client.h"
#include "protocol/wire/message.h"

struct uplink {
    const struct farm_key *key;
    void (*on_other_version)(void *data);
    void *data;

    GPtrArray *sessions;
    struct message_socket socket;
    uv_poll_t *writable;
    uv_timer_t *watch;
    GQueue unsent; /* the sessions whose requests wait for the socket */
    uint64_t connection_count;
    uint64_t reply_count;
};

struct session {
    void (*on_reply)(json_t *reply, void *data);
    /* The connection broke and is back, so no reply to the latest request may come. */
    void (*on_reconnect)(void *data);
    void *data;

    struct uplink *uplink;
    struct random_id id;
    json_int_t sequence;
    json_t *ticket;
    GBytes *unsent;
    bool awaits_reply;
};

/* Asks the coordinator at `url` for its message address. It blocks. A wrong key or another
 * version is an ERROR_INPUT. */
char *uplink_discover(struct http_client *client, const char *url, GError **error);

/* In each, set the first three members and zero the rest. The session must outlive the uplink. */
void uplink_add_session(struct uplink *uplink, struct session *session);
/* It must have a session, and must not be connected. */
bool uplink_connect(struct uplink *uplink, const char *address, uv_loop_t *loop, GError **error);
/* Keeps the sessions. Does nothing if it is not connected. */
void uplink_disconnect(struct uplink *uplink);
void uplink_fini(struct uplink *uplink);

static inline bool uplink_is_connected(const struct uplink *uplink)
{
    return uplink->socket.poll != NULL;
}

/* It must be connected. Takes the reference to `request`. No reply to an earlier request of the
 * session is passed on after this. */
void uplink_send(struct session *session, json_t *request);
