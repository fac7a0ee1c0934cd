/* A worker's end of the message socket: one request at a time, numbered, sealed and carrying the
 * coordinator's latest ticket. */
#pragma once

#include "protocol/wire/http_client.h"
#include "protocol/wire/message.h"

struct uplink {
    const struct farm_key *key;
    /* `reply` is NULL if the coordinator speaks another version. */
    void (*on_reply)(json_t *reply, void *data);
    void *data;

    char *address;
    struct message_socket socket;
    bool awaits_reply;
    struct random_id session;
    json_int_t sequence;
    json_t *ticket;
};

/* Asks the coordinator at `url` for its message address. It blocks. A wrong key or another
 * version is an ERROR_INPUT. */
char *uplink_discover(struct http_client *client, const char *url, GError **error);

/* Set the first three members and zero the rest before the first call. A later call replaces
 * the connection and keeps the session. */
bool uplink_connect(struct uplink *uplink, const char *address, uv_loop_t *loop, GError **error);
void uplink_fini(struct uplink *uplink);

/* Takes the reference to `request`. No reply to an earlier one is passed on after this. */
void uplink_send(struct uplink *uplink, json_t *request);
