/* Sealed (encrypted and authenticated) messages between workers and the coordinator, and the
 * nanomsg sockets that carry them. docs/protocol.md describes their content. */
#pragma once

#include <uv.h>

#include "base/json.h"
#include "base/text.h"
#include "protocol/wire/key.h"

/* Raise it with any change to a message or a worker's routes, and describe the change in
 * docs/protocol.md. The magic and the version open a message in every version. */
#define PROTOCOL_VERSION 1

#define MESSAGE_MAX_BYTES ((size_t)1 << 20)
/* The limit on a job or a result. It leaves room for escapes and for the rest of the message. */
#define MESSAGE_PAYLOAD_MAX_BYTES ((size_t)400 << 10)

/* The release of this program. Only the same release is sure to give the same results. */
const char *message_release(void);

/* Checks the "protocol" and "release" that a coordinator states. */
bool message_check_hello(json_t *hello, GError **error);

/* The sender is authenticated too, so that a message cannot be replayed to its author. */
enum message_sender {
    FROM_WORKER,
    FROM_COORDINATOR,
};

/* NULL if the message would exceed MESSAGE_MAX_BYTES. */
GBytes *message_seal(const struct farm_key *key, enum message_sender sender, const json_t *body);
/* NULL unless `sender` sealed it with this key and version. */
json_t *message_open(const struct farm_key *key, enum message_sender sender, struct text sealed);

/* Whether this is a jitfarm message of another protocol version. */
bool message_is_foreign(struct text sealed);
/* The answer to such a message: our magic and version alone. */
struct text message_version_notice(void);

/* A JSON string of any bytes, cut to a size that suits a name or an error. */
json_t *message_string(const char *bytes);

struct message_socket {
    int id;
    uv_poll_t *poll;
};

/* The coordinator binds a REP socket and a worker connects a REQ socket. Both are raw, so that many
 * requests can be open at once. `on_readable` finds `data` in its handle. */
bool message_socket_open(struct message_socket *socket, enum message_sender owner,
                         const char *address, uv_loop_t *loop, uv_poll_cb on_readable, void *data,
                         GError **error);
/* Does nothing to a socket that is zeroed or closed. */
void message_socket_close(struct message_socket *socket);
