#include "worker/uplink.h"

#include <errno.h>
#include <nanomsg/nn.h>

#include "base/log.h"
#include "base/loop.h"
#include "protocol/blobs/blobs.h"

#define ANY_HOST "tcp://*"
#define WATCH_INTERVAL_MS 100
/* A raw socket's request starts with an id that has its top bit set, and the reply is routed by
 * what comes before that. Replies name their sessions, so one id serves for all. */
#define REQUEST_ID "\x80\0\0\1"
#define REQUEST_ID_BYTES 4

char *uplink_discover(struct http_client *client, const char *url, GError **error)
{
    json_auto_t *hello = http_client_json(client, "GET", "/api/v1/hello", NULL, error);
    if (!hello || !message_check_hello(hello, error))
        return NULL;
    const char *address = json_string_value(json_object_get(hello, "dispatcher"));
    if (!address) {
        error_input(error, "the coordinator at %s takes no workers", url);
        return NULL;
    }
    if (!g_str_has_prefix(address, ANY_HOST))
        return g_strdup(address);
    g_autofree char *host = http_url_host(url, error);
    return host ? g_strconcat("tcp://", host, address + strlen(ANY_HOST), NULL) : NULL;
}

/* The session whose latest request this answers, or NULL. */
static struct session *find_asker(const struct uplink *uplink, json_t *reply)
{
    const char *id;
    json_int_t sequence;
    if (json_unpack(reply, "{s:s, s:I}", "session", &id, "sequence", &sequence) != 0)
        return NULL;
    for (unsigned i = 0; i < uplink->sessions->len; i++) {
        struct session *session = uplink->sessions->pdata[i];
        if (g_str_equal(id, session->id.hex))
            return session->awaits_reply && sequence == session->sequence ? session : NULL;
    }
    return NULL;
}

static void on_readable(uv_poll_t *poll, int status G_GNUC_UNUSED, int events G_GNUC_UNUSED)
{
    struct uplink *uplink = poll->data;
    void *body;
    int length = nn_recv(uplink->socket.id, &body, NN_MSG, NN_DONTWAIT);
    if (length < 0)
        return;
    struct text sealed = {body, length};
    bool is_foreign = message_is_foreign(sealed);
    json_auto_t *reply = message_open(uplink->key, FROM_COORDINATOR, sealed);
    nn_freemsg(body);
    struct session *session = find_asker(uplink, reply);
    if (is_foreign) {
        uplink->on_other_version(uplink->data);
    } else if (session) {
        uplink->reply_count++;
        session->awaits_reply = false;
        json_decref(session->ticket);
        session->ticket = json_incref(json_object_get(reply, "ticket"));
        session->on_reply(reply, session->data);
    }
}

/* False if the socket has no connection, or is still busy with the request before. */
static bool try_to_send(const struct uplink *uplink, GBytes *request)
{
    struct text bytes = text_of_bytes(request);
    struct nn_iovec parts[] = {{(void *)REQUEST_ID, REQUEST_ID_BYTES},
                               {(void *)bytes.data, bytes.length}};
    struct nn_msghdr message = {.msg_iov = parts, .msg_iovlen = G_N_ELEMENTS(parts)};
    if (nn_sendmsg(uplink->socket.id, &message, NN_DONTWAIT) >= 0)
        return true;
    if (nn_errno() == EAGAIN)
        return false;
    /* No reply comes, and the worker connects anew. */
    log_line("cannot send to the coordinator: %s", nn_strerror(nn_errno()));
    return true;
}

static void send_queued(uv_poll_t *writable, int status G_GNUC_UNUSED, int events G_GNUC_UNUSED)
{
    struct uplink *uplink = writable->data;
    for (struct session *session; (session = g_queue_peek_head(&uplink->unsent));) {
        if (!try_to_send(uplink, session->unsent)) {
            uv_poll_start(writable, UV_READABLE, send_queued);
            return;
        }
        g_queue_pop_head(&uplink->unsent);
        g_clear_pointer(&session->unsent, g_bytes_unref);
    }
    uv_poll_stop(writable);
}

/* nanomsg mends a broken connection by itself, and says so only in its statistics. */
static void on_watch(uv_timer_t *timer)
{
    struct uplink *uplink = timer->data;
    uint64_t count = nn_get_statistic(uplink->socket.id, NN_STAT_ESTABLISHED_CONNECTIONS);
    if (count <= uplink->connection_count)
        return;
    uplink->connection_count = count;
    for (unsigned i = 0; i < uplink->sessions->len; i++) {
        struct session *session = uplink->sessions->pdata[i];
        if (session->awaits_reply)
            session->on_reconnect(session->data);
    }
}

void uplink_add_session(struct uplink *uplink, struct session *session)
{
    if (!uplink->sessions)
        uplink->sessions = g_ptr_array_new();
    session->uplink = uplink;
    session->id = key_random_id();
    g_ptr_array_add(uplink->sessions, session);
}

bool uplink_connect(struct uplink *uplink, const char *address, uv_loop_t *loop, GError **error)
{
    if (!message_socket_open(&uplink->socket, FROM_WORKER, address, loop, on_readable, uplink,
                             error))
        return false;
    int fd;
    size_t size = sizeof fd;
    if (nn_getsockopt(uplink->socket.id, NN_SOL_SOCKET, NN_SNDFD, &fd, &size) != 0) {
        error_system(error, "cannot connect to %s: %s", address, nn_strerror(nn_errno()));
        message_socket_close(&uplink->socket);
        return false;
    }
    uplink->connection_count = 1;
    uplink->writable = g_new(uv_poll_t, 1);
    uplink->watch = g_new(uv_timer_t, 1);
    uv_poll_init(loop, uplink->writable, fd);
    uv_timer_init(loop, uplink->watch);
    uplink->writable->data = uplink->watch->data = uplink;
    uv_timer_start(uplink->watch, on_watch, WATCH_INTERVAL_MS, WATCH_INTERVAL_MS);
    return true;
}

void uplink_disconnect(struct uplink *uplink)
{
    if (!uplink_is_connected(uplink))
        return;
    loop_free_handle(g_steal_pointer(&uplink->writable));
    loop_free_handle(g_steal_pointer(&uplink->watch));
    message_socket_close(&uplink->socket);
    for (struct session *session; (session = g_queue_pop_head(&uplink->unsent));)
        g_clear_pointer(&session->unsent, g_bytes_unref);
}

void uplink_fini(struct uplink *uplink)
{
    uplink_disconnect(uplink);
    for (unsigned i = 0; uplink->sessions && i < uplink->sessions->len; i++) {
        struct session *session = uplink->sessions->pdata[i];
        json_decref(g_steal_pointer(&session->ticket));
    }
    g_clear_pointer(&uplink->sessions, g_ptr_array_unref);
}

void uplink_send(struct session *session, json_t *request)
{
    struct uplink *uplink = session->uplink;
    json_object_set_new(request, "session", json_string(session->id.hex));
    json_object_set_new(request, "sequence", json_integer(++session->sequence));
    json_object_set(request, "ticket", session->ticket);
    if (session->unsent)
        g_bytes_unref(session->unsent);
    else
        g_queue_push_tail(&uplink->unsent, session);
    session->unsent = message_seal(uplink->key, FROM_WORKER, request);
    g_assert(session->unsent); /* the runner lets no result through that would not fit */
    json_decref(request);
    session->awaits_reply = true;
    send_queued(uplink->writable, 0, 0);
}
