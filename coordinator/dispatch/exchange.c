#include "coordinator/dispatch/exchange.h"

#include "base/log.h"

#define HEARTBEATS_PER_LEASE 10
#define LEASES_PER_TICKET 10

static struct caller caller_of(const struct exchange *exchange, const struct peer *peer)
{
    return (struct caller){peer->session, peer->host, peer->cache, uv_now(exchange->peers.loop),
                           peer->machine};
}

static json_t *reply_of(const char *type)
{
    return json_pack("{s:s}", "type", type);
}

static struct task_end *end_task(struct exchange *exchange, const struct digest *key,
                                 const char *worker)
{
    struct task_end *end = g_new(struct task_end, 1);
    *end = (struct task_end){.key = *key, .worker = g_strdup(worker)};
    g_queue_push_tail(&exchange->ends, end);
    return end;
}

static void on_grant(const char *session, const struct task *task, uint64_t epoch, void *data)
{
    struct exchange *exchange = data;
    json_t *reply = reply_of("lease");
    json_object_set_new(reply, "key", json_from_digest(&task->key));
    json_object_set_new(reply, "epoch", json_integer((json_int_t)epoch));
    json_object_set_new(reply, "label", message_string(task->label));
    json_object_set_new(reply, "job", json_from_string(task->job));
    struct peer *peer = peers_find(&exchange->peers, session);
    activity_begin(&exchange->activity, peer, task, uv_now(exchange->peers.loop));
    peers_reply(&exchange->peers, peer, reply);
}

/* For an attempt whose worker does not say how long it took. */
static void end_attempt(struct exchange *exchange, struct peer *peer, enum attempt_end end,
                        const char *reason)
{
    activity_end(&exchange->activity, peer, end,
                 uv_now(exchange->peers.loop) - peer->attempt.start_ms, reason);
}

static void on_loss(const char *session, const struct task *task, bool gave_up, void *data)
{
    struct exchange *exchange = data;
    struct peer *peer = peers_find(&exchange->peers, session);
    log_line("worker %s fell silent", peer->name);
    peer->was_lost = true;
    end_attempt(exchange, peer, ATTEMPT_LOST, NULL);
    if (gave_up)
        error_system(&end_task(exchange, &task->key, peer->name)->failure,
                     "its workers kept dying or falling silent, the last being %s", peer->name);
}

static void ask(struct exchange *exchange, struct peer *peer)
{
    struct caller caller = caller_of(exchange, peer);
    if (!scheduler_view(exchange->scheduler, peer->session, caller.now_ms).task)
        end_attempt(exchange, peer, ATTEMPT_DROPPED, NULL);
    scheduler_ask(exchange->scheduler, &caller);
}

static void hear_heartbeat(struct exchange *exchange, struct peer *peer, const struct digest *key)
{
    struct caller caller = caller_of(exchange, peer);
    uint64_t epoch = scheduler_heartbeat(exchange->scheduler, &caller, key);
    if (epoch)
        activity_begin(&exchange->activity, peer, scheduler_find(exchange->scheduler, key),
                       caller.now_ms);
    json_t *reply = reply_of(epoch ? "continue" : "drop");
    json_object_set_new(reply, "epoch", json_integer((json_int_t)epoch));
    peers_reply(&exchange->peers, peer, reply);
}

/* What a worker says came of its task. */
struct worker_outcome {
    enum claim claim;
    json_t *result; /* NULL for a failure */
    struct digest blame;
    const char *reason; /* NULL for CLAIM_DONE */
    json_int_t epoch, elapsed_ms;
};

static struct worker_outcome read_outcome(json_t *request)
{
    struct worker_outcome outcome = {.result = json_object_get(request, "result"),
                                     .reason = "it gave no reason"};
    int is_impossible = false;
    const char *blame = NULL;
    bool is_malformed = json_unpack(request, "{s?s, s?b, s?I, s?I, s?{s?s, s?s}}", "failure",
                                    &outcome.reason, "impossible", &is_impossible, "epoch",
                                    &outcome.epoch, "elapsed_ms", &outcome.elapsed_ms, "result",
                                    "blame", &blame, "blame_text", &outcome.reason) != 0;
    if (is_malformed)
        return (struct worker_outcome){
            .claim = CLAIM_FAILED, .reason = "its result is malformed", .epoch = outcome.epoch};
    if (!outcome.result)
        outcome.claim = is_impossible ? CLAIM_IMPOSSIBLE : CLAIM_FAILED;
    else if (digest_parse(blame, &outcome.blame))
        outcome.claim = CLAIM_BLAME;
    else
        outcome.reason = NULL;
    return outcome;
}

static void end_with(struct exchange *exchange, const struct peer *peer, const struct digest *key,
                     const struct worker_outcome *outcome, enum ruling ruling)
{
    struct task_end *end = end_task(exchange, key, peer->name);
    end->elapsed_ms = outcome->elapsed_ms;
    if (ruling == RULING_UNSETTLED)
        error_system(&end->failure,
                     "no two attempts failed in the same way, so the machines may be at fault; "
                     "the last, on %s: %s",
                     peer->name, outcome->reason);
    else if (outcome->result)
        end->result = json_incref(outcome->result);
    else if (outcome->claim == CLAIM_IMPOSSIBLE)
        error_input(&end->failure, "%s", outcome->reason);
    else
        error_system(&end->failure, "%s", outcome->reason);
    g_hash_table_insert(exchange->awaiting, g_strdup(key->hex), g_strdup(peer->session));
}

static void hear_result(struct exchange *exchange, struct peer *peer, const struct digest *key,
                        json_t *request)
{
    struct worker_outcome outcome = read_outcome(request);
    struct caller caller = caller_of(exchange, peer);
    enum ruling ruling = scheduler_report(exchange->scheduler, &caller, key, outcome.epoch,
                                          outcome.claim, &outcome.blame);
    if (ruling != RULING_IGNORED) {
        /* After a restart, a result may be the first that is heard of its attempt. */
        activity_begin(&exchange->activity, peer, scheduler_find(exchange->scheduler, key),
                       caller.now_ms);
        activity_end(&exchange->activity, peer, outcome.result ? ATTEMPT_DONE : ATTEMPT_FAILED,
                     outcome.elapsed_ms, outcome.reason);
    }
    if (ruling == RULING_ENDED || ruling == RULING_UNSETTLED)
        end_with(exchange, peer, key, &outcome, ruling);
    if (g_strcmp0(g_hash_table_lookup(exchange->awaiting, key->hex), peer->session) == 0)
        peer->awaited = *key;
    else
        ask(exchange, peer);
}

static void on_request(struct peer *peer, json_t *request, void *data)
{
    struct exchange *exchange = data;
    if (!scheduler_view(exchange->scheduler, peer->session, 0).is_alive)
        log_line("worker %s is here, on %s", peer->name, peer->host);
    activity_count_cache(&exchange->activity, peer, request);
    peer->awaited = (struct digest){0};
    peer->was_lost = false;

    const char *type = json_string_value(json_object_get(request, "type"));
    struct digest key;
    bool has_key = digest_parse(json_string_value(json_object_get(request, "key")), &key);
    if (g_strcmp0(type, "ask") == 0) {
        ask(exchange, peer);
    } else if (g_strcmp0(type, "heartbeat") == 0 && has_key) {
        hear_heartbeat(exchange, peer, &key);
    } else if (g_strcmp0(type, "result") == 0 && has_key) {
        hear_result(exchange, peer, &key, request);
    } else if (g_strcmp0(type, "leave") == 0) {
        log_line("worker %s left", peer->name);
        end_attempt(exchange, peer, ATTEMPT_DROPPED, "its worker left");
        scheduler_leave(exchange->scheduler, peer->session);
        peers_reply(&exchange->peers, peer, reply_of("farewell"));
        scheduler_advance(exchange->scheduler, uv_now(exchange->peers.loop));
    } else {
        exchange->peers.refused_count++;
        peers_reply(&exchange->peers, peer, reply_of("refused"));
    }
}

bool exchange_init(struct exchange *exchange, const struct dispatcher_config *config,
                   uv_loop_t *loop, uv_poll_cb on_readable, GError **error)
{
    exchange->key = *config->key;
    activity_init(&exchange->activity);
    uint64_t lease_ms = config->lease_ms ? config->lease_ms : DISPATCHER_DEFAULT_LEASE_MS;
    exchange->scheduler = scheduler_new(&(struct scheduler_config){
        .lease_ms = lease_ms,
        .reissue_stragglers = config->reissue_stragglers,
        .workers_are_alike = config->workers_are_alike,
        .on_grant = on_grant,
        .on_loss = on_loss,
        .data = exchange,
    });
    exchange->awaiting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    exchange->peers = (struct peers){.key = &exchange->key,
                                     .on_request = on_request,
                                     .data = exchange,
                                     .ticket_life_ms = lease_ms * LEASES_PER_TICKET,
                                     .heartbeat_ms = MAX(lease_ms / HEARTBEATS_PER_LEASE, 1)};
    return peers_init(&exchange->peers, config->address, loop, on_readable, error);
}

void exchange_fini(struct exchange *exchange)
{
    peers_fini(&exchange->peers);
    scheduler_free(exchange->scheduler);
    activity_fini(&exchange->activity);
    g_hash_table_unref(exchange->awaiting);
}

void exchange_add(struct exchange *exchange, const struct task *task)
{
    if (strlen(task->job) <= MESSAGE_PAYLOAD_MAX_BYTES)
        scheduler_add(exchange->scheduler, task);
    else
        error_input(&end_task(exchange, &task->key, "none")->failure,
                    "the job is larger than the limit of %zu KiB", MESSAGE_PAYLOAD_MAX_BYTES >> 10);
}

void exchange_settle(struct exchange *exchange, const struct digest *key)
{
    scheduler_settle(exchange->scheduler, key);
    const char *session = g_hash_table_lookup(exchange->awaiting, key->hex);
    struct peer *peer = session ? peers_find(&exchange->peers, session) : NULL;
    g_hash_table_remove(exchange->awaiting, key->hex);
    if (peer && peer->route && digest_equal(&peer->awaited, key)) {
        peer->awaited = (struct digest){0};
        ask(exchange, peer);
    }
}

void exchange_tick(struct exchange *exchange)
{
    uint64_t now_ms = uv_now(exchange->peers.loop);
    scheduler_advance(exchange->scheduler, now_ms);

    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, exchange->peers.by_session);
    for (void *value; g_hash_table_iter_next(&iterator, NULL, &value);) {
        struct peer *peer = value;
        if (!peer->route || now_ms < peer->heard_ms + exchange->peers.heartbeat_ms)
            continue;
        scheduler_rest(exchange->scheduler, peer->session);
        const char *type = digest_is_set(&peer->awaited) ? "again" : "wait";
        peers_reply(&exchange->peers, peer, reply_of(type));
    }
    peers_forget_silent(&exchange->peers);
}
