#include "coordinator/dispatch/peers.h"

#include <nanomsg/nn.h>

/* So that a flood cannot hold up the loop's timers. */
#define BATCH_MAX 64
#define SILENT_HEARTBEATS 3

static void peer_free(void *data)
{
    struct peer *peer = data;
    g_clear_pointer(&peer->route, nn_freemsg);
    g_free(peer->session);
    g_free(peer->name);
    g_free(peer->host);
    g_free(peer->cache);
    g_free(peer->machine);
    g_free(peer->last_fault);
    g_free(peer->attempt.task);
    g_free(peer);
}

bool peers_init(struct peers *peers, const char *address, uv_loop_t *loop, uv_poll_cb on_readable,
                GError **error)
{
    peers->loop = loop;
    peers->boot = key_random_id();
    peers->by_session = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, peer_free);
    return message_socket_open(&peers->socket, FROM_COORDINATOR, address, loop, on_readable,
                               peers->data, error);
}

void peers_fini(struct peers *peers)
{
    message_socket_close(&peers->socket);
    g_clear_pointer(&peers->by_session, g_hash_table_unref);
}

struct peer *peers_find(const struct peers *peers, const char *session)
{
    return g_hash_table_lookup(peers->by_session, session);
}

/* Frees *route. If the reply is lost, the worker asks again. */
static void send_back(struct peers *peers, void **route, struct text reply)
{
    struct nn_iovec part = {(void *)reply.data, reply.length};
    struct nn_msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = route, .msg_controllen = NN_MSG};
    if (nn_sendmsg(peers->socket.id, &message, NN_DONTWAIT) >= 0)
        *route = NULL;
    g_clear_pointer(route, nn_freemsg);
}

static void seal_and_send(struct peers *peers, void **route, const char *session,
                          json_int_t sequence, json_t *reply)
{
    json_object_set_new(reply, "session", json_string(session));
    json_object_set_new(reply, "sequence", json_integer(sequence));
    json_object_set_new(reply, "heartbeat_ms", json_integer((json_int_t)peers->heartbeat_ms));
    json_object_set_new(reply, "ticket",
                        json_pack("[s, I]", peers->boot.hex, (json_int_t)uv_now(peers->loop)));
    g_autoptr(GBytes) sealed = message_seal(peers->key, FROM_COORDINATOR, reply);
    g_assert(sealed); /* the dispatcher admits no job that would not fit */
    gsize length;
    const char *bytes = g_bytes_get_data(sealed, &length);
    send_back(peers, route, (struct text){bytes, length});
    json_decref(reply);
}

void peers_reply(struct peers *peers, struct peer *peer, json_t *reply)
{
    if (peer->route)
        seal_and_send(peers, &peer->route, peer->session, peer->sequence, reply);
    else
        json_decref(reply);
}

/* A ticket is void after a restart, or once its sender's sequence number may be forgotten. */
static bool has_valid_ticket(const struct peers *peers, json_t *request)
{
    const char *boot;
    json_int_t issued_ms;
    return json_unpack(request, "{s:[s, I]}", "ticket", &boot, &issued_ms) == 0 &&
           g_str_equal(boot, peers->boot.hex) &&
           uv_now(peers->loop) - (uint64_t)issued_ms < peers->ticket_life_ms;
}

static struct peer *add_peer(struct peers *peers, const char *session, json_t *request)
{
    const char *name, *host, *cache;
    if (json_unpack(request, "{s:s, s:s, s:s}", "name", &name, "host", &host, "cache", &cache))
        return NULL;
    struct peer *peer = g_new(struct peer, 1);
    *peer = (struct peer){.session = g_strdup(session),
                          .name = g_strdup(name),
                          .host = g_strdup(host),
                          .cache = g_strdup(cache),
                          .machine = json_copy_string(request, "machine"),
                          .joined_ms = uv_now(peers->loop)};
    g_hash_table_insert(peers->by_session, peer->session, peer);
    return peer;
}

/* Returns false for a message that is refused. It may take *route, and then sets it to NULL. */
static bool admit(struct peers *peers, struct text sealed, void **route)
{
    if (message_is_foreign(sealed)) {
        send_back(peers, route, message_version_notice());
        return false;
    }
    json_auto_t *request = message_open(peers->key, FROM_WORKER, sealed);
    const char *session;
    json_int_t sequence;
    if (json_unpack(request, "{s:s, s:I}", "session", &session, "sequence", &sequence) != 0 ||
        strlen(session) >= sizeof(struct random_id))
        return false;
    if (!has_valid_ticket(peers, request)) {
        seal_and_send(peers, route, session, sequence,
                      json_pack("{s:s, s:i, s:s}", "type", "welcome", "protocol", PROTOCOL_VERSION,
                                "release", message_release()));
        return true;
    }
    struct peer *peer = peers_find(peers, session);
    if (!peer)
        peer = add_peer(peers, session, request);
    if (!peer || sequence <= peer->sequence)
        return false;
    peer->sequence = sequence;
    peer->heard_ms = uv_now(peers->loop);
    g_clear_pointer(&peer->route, nn_freemsg);
    peer->route = g_steal_pointer(route);
    peers->on_request(peer, request, peers->data);
    return true;
}

void peers_receive(struct peers *peers)
{
    for (int i = 0; i < BATCH_MAX; i++) {
        void *body, *route = NULL;
        struct nn_iovec part = {&body, NN_MSG};
        struct nn_msghdr message = {
            .msg_iov = &part, .msg_iovlen = 1, .msg_control = &route, .msg_controllen = NN_MSG};
        int length = nn_recvmsg(peers->socket.id, &message, NN_DONTWAIT);
        if (length < 0)
            return;
        if (!admit(peers, (struct text){body, length}, &route))
            peers->refused_count++;
        g_clear_pointer(&route, nn_freemsg);
        nn_freemsg(body);
    }
}

bool peers_is_silent(const struct peers *peers, const struct peer *peer, uint64_t now_ms)
{
    return now_ms > peer->heard_ms + SILENT_HEARTBEATS * peers->heartbeat_ms;
}

static gboolean is_forgettable(void *session G_GNUC_UNUSED, void *value, void *data)
{
    const struct peer *peer = value;
    const struct peers *peers = data;
    return uv_now(peers->loop) - peer->heard_ms > peers->ticket_life_ms;
}

void peers_forget_silent(struct peers *peers)
{
    g_hash_table_foreach_remove(peers->by_session, is_forgettable, peers);
}
