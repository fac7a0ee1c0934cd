#include "worker/slot.h"

#include "base/log.h"
#include "jit/model/target.h"

#define FIRST_HEARTBEAT_MS 1000
/* The coordinator answers within a heartbeat; after this many, the request or its reply is lost. */
#define PATIENCE_HEARTBEATS 3
#define PATIENCE_MIN_MS 1000

static json_t *request_of(const struct slot *slot, const char *type)
{
    struct cache_counts counts = cache_count(slot->runner.cache);
    return json_pack("{s:s, s:o*, s:o, s:s, s:o, s:o, s:I, s:I, s:I, s:I}", "type", type, "machine",
                     slot->machine ? message_string(slot->machine) : NULL, "name",
                     message_string(slot->name), "host", target_host()->name, "cache",
                     message_string(cache_id(slot->runner.cache)), "key",
                     json_from_digest(&slot->key), "epoch", slot->epoch, "cache_hits",
                     (json_int_t)counts.hits, "cache_misses", (json_int_t)counts.misses,
                     "fetched_bytes", (json_int_t)counts.fetched_bytes);
}

/* If other slots were answered meanwhile, the connection is sound. */
static void lose_patience(uv_timer_t *timer)
{
    struct slot *slot = timer->data;
    if (slot->session.uplink->reply_count > slot->replies_before)
        slot_speak(slot);
    else
        slot->events->on_silence(slot->events->data);
}

/* Every request holds the slot's whole state, so a lost one needs no resending. */
void slot_speak(struct slot *slot)
{
    if (slot->is_leaving || !uplink_is_connected(slot->session.uplink))
        return;
    const char *type = slot->outcome ? "result" : "ask";
    json_t *request = request_of(slot, slot->runner.is_busy ? "heartbeat" : type);
    json_object_update(request, slot->outcome);
    uplink_send(&slot->session, request);
    slot->replies_before = slot->session.uplink->reply_count;
    uv_timer_start(&slot->timer, lose_patience,
                   MAX(PATIENCE_HEARTBEATS * slot->heartbeat_ms, PATIENCE_MIN_MS), 0);
}

static void speak_later(uv_timer_t *timer)
{
    slot_speak(timer->data);
}

static void forget_lease(struct slot *slot)
{
    slot->key = (struct digest){0};
    g_clear_pointer(&slot->label, g_free);
    json_decref(g_steal_pointer(&slot->outcome));
}

static void on_finished(json_t *outcome, void *data)
{
    struct slot *slot = data;
    const char *failure = json_string_value(json_object_get(outcome, "failure"));
    slot->outcome = outcome;
    if (slot->runner.cancel) {
        log_line("%s: dropped by worker %s", slot->label, slot->name);
        forget_lease(slot);
    } else {
        log_line("%s: %s on worker %s%s%s", slot->label, failure ? "failed" : "done", slot->name,
                 failure ? ": " : "", failure ? failure : "");
    }
    slot->events->on_change(slot->events->data);
    slot_speak(slot);
}

static void take_lease(struct slot *slot, json_t *reply)
{
    const char *key, *label, *job;
    forget_lease(slot);
    if (json_unpack(reply, "{s:s, s:I, s:s, s:s}", "key", &key, "epoch", &slot->epoch, "label",
                    &label, "job", &job) != 0 ||
        !digest_parse(key, &slot->key))
        return;
    slot->label = g_strdup(label);
    runner_start(&slot->runner, slot->timer.loop, job);
    slot->events->on_change(slot->events->data);
}

/* Returns whether to speak again at once, rather than after a heartbeat. */
static bool obey(struct slot *slot, json_t *reply)
{
    const char *type = json_string_value(json_object_get(reply, "type"));
    bool is_busy = slot->runner.is_busy;
    if (g_strcmp0(type, "welcome") == 0) {
        GError *error = NULL;
        if (!message_check_hello(reply, &error))
            slot->events->on_refusal(error, slot->events->data);
        return true;
    }
    if (g_strcmp0(type, "wait") == 0 && !is_busy) {
        forget_lease(slot);
        return true;
    }
    if (g_strcmp0(type, "lease") == 0 && !is_busy)
        take_lease(slot, reply);
    else if (g_strcmp0(type, "continue") == 0)
        slot->epoch = json_integer_value(json_object_get(reply, "epoch"));
    else if (g_strcmp0(type, "drop") == 0)
        slot->runner.cancel = true;
    return g_strcmp0(type, "again") == 0;
}

static void on_reply(json_t *reply, void *data)
{
    struct slot *slot = data;
    if (slot->is_leaving) {
        slot->events->on_change(slot->events->data);
        return;
    }
    json_int_t heartbeat_ms = json_integer_value(json_object_get(reply, "heartbeat_ms"));
    if (heartbeat_ms > 0)
        slot->heartbeat_ms = heartbeat_ms;
    if (obey(slot, reply))
        slot_speak(slot);
    else
        uv_timer_start(&slot->timer, speak_later, slot->heartbeat_ms, 0);
}

static void on_reconnect(void *slot)
{
    slot_speak(slot);
}

void slot_start(struct slot *slot, struct uplink *uplink, uv_loop_t *loop)
{
    slot->heartbeat_ms = FIRST_HEARTBEAT_MS;
    slot->runner.on_finished = on_finished;
    slot->session = (struct session){.on_reply = on_reply, .on_reconnect = on_reconnect};
    uv_timer_init(loop, &slot->timer);
    slot->timer.data = slot->runner.data = slot->session.data = slot;
    uplink_add_session(uplink, &slot->session);
}

static bool is_known(const struct slot *slot)
{
    return slot->session.ticket && uplink_is_connected(slot->session.uplink);
}

void slot_leave(struct slot *slot)
{
    slot->is_leaving = true;
    slot->runner.cancel = true;
    uv_timer_stop(&slot->timer);
    if (is_known(slot))
        uplink_send(&slot->session, request_of(slot, "leave"));
    if (!slot->runner.is_busy)
        forget_lease(slot);
}

bool slot_awaits_farewell(const struct slot *slot)
{
    return slot->is_leaving && is_known(slot) && slot->session.awaits_reply;
}
