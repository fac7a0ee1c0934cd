#include "worker/uplink.h"

#include <nanomsg/nn.h>

#include "base/log.h"
#include "protocol/blobs/blobs.h"

#define ANY_HOST "tcp://*"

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

static bool answers_latest(const struct uplink *uplink, json_t *reply)
{
    const char *session;
    json_int_t sequence;
    return json_unpack(reply, "{s:s, s:I}", "session", &session, "sequence", &sequence) == 0 &&
           g_str_equal(session, uplink->session.hex) && sequence == uplink->sequence;
}

static void on_readable(uv_poll_t *poll, int status G_GNUC_UNUSED, int events G_GNUC_UNUSED)
{
    struct uplink *uplink = poll->data;
    void *body;
    int length = nn_recv(uplink->socket.id, &body, NN_MSG, NN_DONTWAIT);
    if (length < 0)
        return;
    uplink->awaits_reply = false;
    struct text sealed = {body, length};
    bool is_foreign = message_is_foreign(sealed);
    json_auto_t *reply = message_open(uplink->key, FROM_COORDINATOR, sealed);
    nn_freemsg(body);
    if (is_foreign) {
        uplink->on_reply(NULL, uplink->data);
    } else if (answers_latest(uplink, reply)) {
        json_decref(uplink->ticket);
        uplink->ticket = json_incref(json_object_get(reply, "ticket"));
        uplink->on_reply(reply, uplink->data);
    }
}

/* After a failure, the old socket stays. */
static bool replace_socket(struct uplink *uplink, uv_loop_t *loop, GError **error)
{
    struct message_socket fresh;
    if (!message_socket_open(&fresh, FROM_WORKER, uplink->address, loop, on_readable, uplink,
                             error))
        return false;
    message_socket_close(&uplink->socket);
    uplink->socket = fresh;
    uplink->awaits_reply = false;
    return true;
}

bool uplink_connect(struct uplink *uplink, const char *address, uv_loop_t *loop, GError **error)
{
    if (!uplink->session.hex[0])
        uplink->session = key_random_id();
    g_free(uplink->address);
    uplink->address = g_strdup(address);
    return replace_socket(uplink, loop, error);
}

void uplink_fini(struct uplink *uplink)
{
    message_socket_close(&uplink->socket);
    json_decref(g_steal_pointer(&uplink->ticket));
    g_clear_pointer(&uplink->address, g_free);
}

void uplink_send(struct uplink *uplink, json_t *request)
{
    json_object_set_new(request, "session", json_string(uplink->session.hex));
    json_object_set_new(request, "sequence", json_integer(++uplink->sequence));
    json_object_set(request, "ticket", uplink->ticket);
    g_autoptr(GBytes) sealed = message_seal(uplink->key, FROM_WORKER, request);
    g_assert(sealed); /* the runner lets no result through that would not fit */
    json_decref(request);
    struct text bytes = text_of_bytes(sealed);
    /* nanomsg leaks a reply that is still unread when the next request is sent. */
    g_autoptr(GError) failure = NULL;
    if (uplink->awaits_reply && !replace_socket(uplink, uplink->socket.poll->loop, &failure))
        log_line("%s", failure->message);
    uplink->awaits_reply = true;
    /* With no connection, the socket keeps the request until there is one. After a failure
     * no reply comes, and the worker connects anew. */
    if (nn_send(uplink->socket.id, bytes.data, bytes.length, NN_DONTWAIT) < 0)
        log_line("cannot send to the coordinator: %s", nn_strerror(nn_errno()));
}
