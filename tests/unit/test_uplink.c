#include <nanomsg/nn.h>
#include <nanomsg/reqrep.h>
#include <poll.h>
#include <sodium.h>

#include "base/loop.h"
#include "protocol/blobs/blobs.h"
#include "tests/support/unit.h"
#include "worker/uplink.h"

#define PATIENCE_MS 20000

static const struct farm_key key = {{1}};

static void on_reply(json_t *reply, void *sequence)
{
    *(json_int_t *)sequence = json_integer_value(json_object_get(reply, "sequence"));
}

struct link {
    int coordinator;
    uv_loop_t loop;
    struct uplink uplink;
    struct session sessions[2];
    json_int_t answered[2];
};

struct request {
    json_t *body;
    void *route;
};

static void open_link(struct link *link, const char *folder)
{
    g_autofree char *address = g_strconcat("ipc://", folder, "/socket", NULL);
    *link = (struct link){.coordinator = nn_socket(AF_SP_RAW, NN_REP), .uplink.key = &key};
    assert_true(nn_bind(link->coordinator, address) >= 0);
    for (size_t i = 0; i < G_N_ELEMENTS(link->sessions); i++) {
        link->sessions[i] = (struct session){.on_reply = on_reply, .data = &link->answered[i]};
        uplink_add_session(&link->uplink, &link->sessions[i]);
    }
    assert_true(loop_init(&link->loop, NULL) &&
                uplink_connect(&link->uplink, address, &link->loop, NULL));
}

static void close_link(struct link *link)
{
    uplink_fini(&link->uplink);
    loop_fini(&link->loop);
    nn_close(link->coordinator);
}

/* Has a session ask, and gives the request as the coordinator gets it. */
static struct request ask(struct link *link, unsigned session)
{
    uplink_send(&link->sessions[session], json_object());
    while (link->sessions[session].unsent)
        uv_run(&link->loop, UV_RUN_ONCE);
    char buffer[1000];
    struct request request;
    struct nn_msghdr message = {&(struct nn_iovec){buffer, sizeof buffer}, 1, &request.route,
                                NN_MSG};
    int length = nn_recvmsg(link->coordinator, &message, 0);
    request.body = message_open(&key, FROM_WORKER, (struct text){buffer, length});
    assert_non_null(request.body);
    return request;
}

/* Sends the request back as a reply, and lets the worker read it. */
static void echo(struct link *link, struct request request, enum message_sender sealed_as)
{
    g_autoptr(GBytes) sealed = message_seal(&key, sealed_as, request.body);
    json_decref(request.body);
    struct text reply = text_of_bytes(sealed);
    struct nn_msghdr message = {&(struct nn_iovec){(void *)reply.data, reply.length}, 1,
                                &request.route, NN_MSG};
    assert_int_equal(nn_sendmsg(link->coordinator, &message, 0), reply.length);
    struct pollfd arrival = {.events = POLLIN};
    uv_fileno((uv_handle_t *)link->uplink.socket.poll, &arrival.fd);
    assert_int_equal(poll(&arrival, 1, PATIENCE_MS), 1);
    uv_run(&link->loop, UV_RUN_NOWAIT);
}

/* The leak check at exit is part of this test. */
UNIT_TEST(only_the_coordinators_reply_to_the_latest_request_counts)
{
    struct link link;
    open_link(&link, *state);
    struct request first = ask(&link, 0);
    struct request second = ask(&link, 0);
    echo(&link, first, FROM_COORDINATOR);
    echo(&link, second, FROM_WORKER);
    assert_int_equal(link.answered[0], 0);

    echo(&link, ask(&link, 0), FROM_COORDINATOR);
    assert_int_equal(link.answered[0], 3);
    close_link(&link);
}

UNIT_TEST(a_held_request_keeps_no_other_session_waiting)
{
    struct link link;
    open_link(&link, *state);
    struct request held = ask(&link, 0);
    echo(&link, ask(&link, 1), FROM_COORDINATOR);
    echo(&link, ask(&link, 1), FROM_COORDINATOR);
    assert_int_equal(link.answered[0], 0);
    assert_int_equal(link.answered[1], 2);

    echo(&link, held, FROM_COORDINATOR);
    assert_int_equal(link.answered[0], 1);
    close_link(&link);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(only_the_coordinators_reply_to_the_latest_request_counts,
                                        folder_setup, folder_teardown),
        cmocka_unit_test_setup_teardown(a_held_request_keeps_no_other_session_waiting, folder_setup,
                                        folder_teardown),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
