/* A message as it comes off the socket, and then sealed, so that it reaches the coordinator's
 * handling of requests and the readers of all that a message or a submission can carry. */
#include "tests/fuzz/fuzz.h"

#include <sodium.h>

#include "coordinator/dispatch/exchange.h"
#include "protocol/plan/plan.h"
#include "protocol/results/summary.h"

static const struct farm_key key = {{1, 2, 3}};

static void ignore_readable(uv_poll_t *poll G_GNUC_UNUSED, int status G_GNUC_UNUSED,
                            int events G_GNUC_UNUSED)
{
}

static void handle_as_request(json_t *body)
{
    static struct exchange exchange;
    static char name[] = "fuzzer";
    static struct peer peer = {.session = name, .name = name, .host = name, .cache = name};
    struct dispatcher_config config = {.address = "inproc://fuzzer", .key = &key};
    if (!exchange.scheduler &&
        !exchange_init(&exchange, &config, uv_default_loop(), ignore_readable, NULL))
        abort();
    exchange.peers.on_request(&peer, body, &exchange);
}

static void read_as_payload(json_t *body)
{
    message_check_hello(body, NULL);

    struct toolchain toolchain = {0};
    if (toolchain_from_json(&toolchain, body, NULL))
        json_decref(toolchain_to_json(&toolchain));
    toolchain_fini(&toolchain);

    struct shard_input input = {0};
    if (shard_input_from_json(&input, body, NULL))
        json_decref(shard_input_to_json(&input));
    shard_input_fini(&input);

    struct plan *plan = plan_from_json(body, NULL);
    if (plan) {
        json_decref(plan_to_json(plan));
        plan_free(plan);
    }
    struct summary *summary = summary_from_json(body, NULL);
    if (summary) {
        json_decref(summary_to_json(summary));
        summary_free(summary);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text raw = {(const char *)data, size};
    if (sodium_init() < 0)
        abort();
    message_is_foreign(raw);
    g_assert(!message_open(&key, FROM_WORKER, raw));

    json_auto_t *body = json_from_text(raw, NULL);
    g_autoptr(GBytes) sealed = body ? message_seal(&key, FROM_WORKER, body) : NULL;
    if (!sealed)
        return 0;
    struct text bytes = {g_bytes_get_data(sealed, NULL), g_bytes_get_size(sealed)};
    g_assert(!message_open(&key, FROM_COORDINATOR, bytes));
    json_auto_t *opened = message_open(&key, FROM_WORKER, bytes);
    g_assert(json_equal(opened, body));
    handle_as_request(opened);
    read_as_payload(opened);
    return 0;
}
