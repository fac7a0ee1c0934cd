#include "protocol/wire/message.h"

#include <nanomsg/nn.h>
#include <nanomsg/reqrep.h>
#include <nanomsg/tcp.h>
#include <sodium.h>

#include "base/loop.h"

#define MAGIC_BYTES 7
#define HEADER_BYTES (MAGIC_BYTES + 1)
#define NONCE_BYTES crypto_aead_xchacha20poly1305_ietf_NPUBBYTES
#define OVERHEAD_BYTES (HEADER_BYTES + NONCE_BYTES + crypto_aead_xchacha20poly1305_ietf_ABYTES)
/* nanomsg counts its own routing header against the size limit. */
#define ROUTING_MAX_BYTES 64
#define STRING_MAX_BYTES 4000

static const char header[HEADER_BYTES] = {'j', 'i', 't', 'f', 'a', 'r', 'm', PROTOCOL_VERSION};

const char *message_release(void)
{
    return JITFARM_VERSION;
}

bool message_check_hello(json_t *hello, GError **error)
{
    int protocol = PROTOCOL_VERSION;
    const char *release;
    if (json_unpack(hello, "{s:i, s:s}", "protocol", &protocol, "release", &release) != 0)
        return error_input(error, "that address is not a jitfarm coordinator's");
    if (protocol != PROTOCOL_VERSION || !g_str_equal(release, message_release()))
        return error_input(error,
                           "the coordinator is jitfarm %s (protocol %d) and this is %s (protocol "
                           "%d); install the same version on both",
                           release, protocol, message_release(), PROTOCOL_VERSION);
    return true;
}

GBytes *message_seal(const struct farm_key *key, enum message_sender sender, const json_t *body)
{
    g_autofree char *plain = json_dumps(body, JSON_COMPACT);
    if (!plain || strlen(plain) > MESSAGE_MAX_BYTES - OVERHEAD_BYTES)
        return NULL;
    size_t length = strlen(plain);
    unsigned char *sealed = g_malloc(length + OVERHEAD_BYTES);
    unsigned char *nonce = mempcpy(sealed, header, HEADER_BYTES);
    randombytes_buf(nonce, NONCE_BYTES);

    unsigned char secret[KEY_BYTES];
    key_for_messages(key, secret);
    const unsigned char context[] = {PROTOCOL_VERSION, sender};
    crypto_aead_xchacha20poly1305_ietf_encrypt(nonce + NONCE_BYTES, NULL, (unsigned char *)plain,
                                               length, context, sizeof context, NULL, nonce,
                                               secret);
    return g_bytes_new_take(sealed, length + OVERHEAD_BYTES);
}

json_t *message_open(const struct farm_key *key, enum message_sender sender, struct text sealed)
{
    if (sealed.length <= OVERHEAD_BYTES || sealed.length > MESSAGE_MAX_BYTES ||
        memcmp(sealed.data, header, HEADER_BYTES) != 0)
        return NULL;
    const unsigned char *nonce = (const unsigned char *)sealed.data + HEADER_BYTES;
    size_t length = sealed.length - OVERHEAD_BYTES;
    g_autofree unsigned char *plain = g_malloc(length);

    unsigned char secret[KEY_BYTES];
    key_for_messages(key, secret);
    const unsigned char context[] = {PROTOCOL_VERSION, sender};
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(plain, NULL, NULL, nonce + NONCE_BYTES,
                                                   sealed.length - HEADER_BYTES - NONCE_BYTES,
                                                   context, sizeof context, nonce, secret) != 0)
        return NULL;
    return json_loadb((char *)plain, length, 0, NULL);
}

bool message_is_foreign(struct text sealed)
{
    return sealed.length >= HEADER_BYTES && memcmp(sealed.data, header, MAGIC_BYTES) == 0 &&
           sealed.data[MAGIC_BYTES] != PROTOCOL_VERSION;
}

struct text message_version_notice(void)
{
    return (struct text){header, HEADER_BYTES};
}

json_t *message_string(const char *bytes)
{
    g_autofree char *start = g_strndup(bytes, STRING_MAX_BYTES);
    return json_from_string(start);
}

static bool set_option(int id, int level, int option, int value)
{
    return nn_setsockopt(id, level, option, &value, sizeof value) == 0;
}

static bool attach(int id, enum message_sender owner, const char *address)
{
    /* nanomsg aborts on a garbage length if the size is unlimited, and on an IPv4 address if
     * IPv6 is allowed. */
    if (!set_option(id, NN_SOL_SOCKET, NN_RCVMAXSIZE, MESSAGE_MAX_BYTES + ROUTING_MAX_BYTES) ||
        !set_option(id, NN_SOL_SOCKET, NN_IPV4ONLY, !g_str_has_prefix(address, "tcp://[")))
        return false;
    if (g_str_has_prefix(address, "tcp://") && !set_option(id, NN_TCP, NN_TCP_NODELAY, 1))
        return false;
    return (owner == FROM_COORDINATOR ? nn_bind(id, address) : nn_connect(id, address)) >= 0;
}

bool message_socket_open(struct message_socket *socket, enum message_sender owner,
                         const char *address, uv_loop_t *loop, uv_poll_cb on_readable, void *data,
                         GError **error)
{
    bool binds = owner == FROM_COORDINATOR;
    int id = nn_socket(AF_SP_RAW, binds ? NN_REP : NN_REQ);
    int fd;
    size_t size = sizeof fd;
    if (id < 0 || !attach(id, owner, address) ||
        nn_getsockopt(id, NN_SOL_SOCKET, NN_RCVFD, &fd, &size) != 0) {
        error_system(error, "cannot %s %s: %s", binds ? "listen on" : "connect to", address,
                     nn_strerror(nn_errno()));
        if (id >= 0)
            nn_close(id);
        return false;
    }
    *socket = (struct message_socket){id, g_new(uv_poll_t, 1)};
    uv_poll_init(loop, socket->poll, fd);
    socket->poll->data = data;
    uv_poll_start(socket->poll, UV_READABLE, on_readable);
    return true;
}

void message_socket_close(struct message_socket *socket)
{
    if (!socket->poll)
        return;
    loop_free_handle(g_steal_pointer(&socket->poll));
    nn_close(socket->id);
}
