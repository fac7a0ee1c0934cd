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

/* Sends the next request back as a reply, and waits until that has reached the worker. */
static void echo(int coordinator, const struct uplink *uplink, enum message_sender sealed_as)
{
    char buffer[1000];
    int length = nn_recv(coordinator, buffer, sizeof buffer, 0);
    json_auto_t *request = message_open(&key, FROM_WORKER, (struct text){buffer, length});
    assert_non_null(request);
    g_autoptr(GBytes) sealed = message_seal(&key, sealed_as, request);
    struct text reply = text_of_bytes(sealed);
    assert_int_equal(nn_send(coordinator, reply.data, reply.length, 0), reply.length);
    struct pollfd arrival = {.events = POLLIN};
    uv_fileno((uv_handle_t *)uplink->socket.poll, &arrival.fd);
    assert_int_equal(poll(&arrival, 1, PATIENCE_MS), 1);
}

/* The leak check at exit is part of this test. */
UNIT_TEST(only_the_coordinators_reply_to_the_latest_request_counts)
{
    g_autofree char *address = g_strconcat("ipc://", *state, "/socket", NULL);
    int coordinator = nn_socket(AF_SP, NN_REP);
    assert_true(nn_bind(coordinator, address) >= 0);
    uv_loop_t loop;
    json_int_t answered = 0;
    struct uplink uplink = {.key = &key, .on_reply = on_reply, .data = &answered};
    assert_true(loop_init(&loop, NULL) && uplink_connect(&uplink, address, &loop, NULL));

    uplink_send(&uplink, json_object());
    echo(coordinator, &uplink, FROM_COORDINATOR);
    uplink_send(&uplink, json_object());
    echo(coordinator, &uplink, FROM_WORKER);
    uv_run(&loop, UV_RUN_NOWAIT);
    assert_int_equal(answered, 0);

    uplink_send(&uplink, json_object());
    echo(coordinator, &uplink, FROM_COORDINATOR);
    uv_run(&loop, UV_RUN_NOWAIT);
    assert_int_equal(answered, 3);

    uplink_fini(&uplink);
    loop_fini(&loop);
    nn_close(coordinator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(only_the_coordinators_reply_to_the_latest_request_counts,
                                        folder_setup, folder_teardown),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
