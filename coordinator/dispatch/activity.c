#include "coordinator/dispatch/activity.h"

#include "base/log.h"

static const char *const end_names[ATTEMPT_END_COUNT] = {"done", "failed", "lost", "dropped"};

void activity_init(struct activity *activity)
{
    *activity = (struct activity){.ended = json_array()};
}

void activity_fini(struct activity *activity)
{
    json_decref(activity->ended);
    json_decref(activity->counts_taken);
}

static json_t *attempt_to_json(const struct peer *peer, const char *outcome, uint64_t elapsed_ms,
                               const char *reason)
{
    const struct task *task = peer->attempt.task;
    return json_pack("{sI so sI ss ss so sI sI sI}", "id", (json_int_t)peer->attempt.id, "label",
                     json_from_string(task->label), "run", (json_int_t)task->run, "worker",
                     peer->name, "outcome", outcome, "reason", json_from_string(reason), "cost_ms",
                     (json_int_t)task->cost_ms, "start_unix_ms",
                     (json_int_t)(g_get_real_time() / 1000 - (int64_t)elapsed_ms), "elapsed_ms",
                     (json_int_t)elapsed_ms);
}

void activity_begin(struct activity *activity, struct peer *peer, const struct task *task,
                    uint64_t now_ms)
{
    if (peer->attempt.task && digest_equal(&peer->attempt.task->key, &task->key))
        return;
    activity_end(activity, peer, ATTEMPT_DROPPED, now_ms - peer->attempt.start_ms, NULL);
    /* Microseconds keep the ids of one store apart, whichever coordinator made them. */
    activity->last_id = MAX(activity->last_id + 1, g_get_real_time());
    peer->attempt =
        (struct attempt){.task = task_copy(task), .id = activity->last_id, .start_ms = now_ms};
}

void activity_end(struct activity *activity, struct peer *peer, enum attempt_end end,
                  uint64_t elapsed_ms, const char *reason)
{
    if (!peer->attempt.task)
        return;
    log_line("%s: %s on worker %s after %" G_GUINT64_FORMAT " ms%s%s", peer->attempt.task->label,
             end_names[end], peer->name, elapsed_ms, reason ? ": " : "", reason ? reason : "");
    activity->counts[end]++;
    activity->busy_ms += elapsed_ms;
    peer->busy_ms += elapsed_ms;
    peer->done_count += end == ATTEMPT_DONE;
    peer->failed_count += end == ATTEMPT_FAILED || end == ATTEMPT_LOST;
    if (reason && end != ATTEMPT_DROPPED) {
        g_free(peer->last_fault);
        peer->last_fault = g_strdup(reason);
    }
    json_array_append_new(activity->ended,
                          attempt_to_json(peer, end_names[end], elapsed_ms, reason));
    g_clear_pointer(&peer->attempt.task, g_free);
}

static void catch_up(uint64_t *of_farm, json_int_t *of_worker, const json_t *stated)
{
    json_int_t total = MAX(json_integer_value(stated), *of_worker);
    *of_farm += total - *of_worker;
    *of_worker = total;
}

void activity_count_cache(struct activity *activity, struct peer *peer, const json_t *request)
{
    catch_up(&activity->cache_hits, &peer->cache_hits, json_object_get(request, "cache_hits"));
    catch_up(&activity->cache_misses, &peer->cache_misses,
             json_object_get(request, "cache_misses"));
    catch_up(&activity->fetched_bytes, &peer->fetched_bytes,
             json_object_get(request, "fetched_bytes"));
}

json_t *activity_counts(const struct activity *activity, uint64_t reissues)
{
    json_t *counts =
        json_pack("{sI sI sI sI sI}", "reissued", (json_int_t)reissues, "busy_ms",
                  (json_int_t)activity->busy_ms, "cache_hits", (json_int_t)activity->cache_hits,
                  "cache_misses", (json_int_t)activity->cache_misses, "fetched_bytes",
                  (json_int_t)activity->fetched_bytes);
    for (enum attempt_end end = 0; end < ATTEMPT_END_COUNT; end++)
        json_object_set_new(counts, end_names[end],
                            json_integer((json_int_t)activity->counts[end]));
    return counts;
}

static void add_open_attempts(json_t *attempts, const struct peers *peers, uint64_t now_ms)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, peers->by_session);
    for (void *value; g_hash_table_iter_next(&iterator, NULL, &value);) {
        struct peer *peer = value;
        const char *state = peers_is_silent(peers, peer, now_ms) ? "silent" : "running";
        if (!peer->attempt.task || g_strcmp0(state, peer->attempt.told_state) == 0)
            continue;
        peer->attempt.told_state = state;
        json_array_append_new(attempts,
                              attempt_to_json(peer, state, now_ms - peer->attempt.start_ms, NULL));
    }
}

static json_t *take_counts(struct activity *activity, uint64_t reissues)
{
    json_auto_t *before = activity->counts_taken;
    activity->counts_taken = activity_counts(activity, reissues);
    json_t *gains = json_object();
    const char *name;
    json_t *count;
    json_object_foreach (activity->counts_taken, name, count) {
        json_int_t gain =
            json_integer_value(count) - json_integer_value(json_object_get(before, name));
        if (gain)
            json_object_set_new(gains, name, json_integer(gain));
    }
    return gains;
}

json_t *activity_take_news(struct activity *activity, const struct peers *peers, uint64_t reissues,
                           uint64_t now_ms)
{
    json_auto_t *attempts = activity->ended;
    activity->ended = json_array();
    if (peers)
        add_open_attempts(attempts, peers, now_ms);
    json_auto_t *counts = take_counts(activity, reissues);
    return json_array_size(attempts) + json_object_size(counts) > 0
               ? json_pack("{sO sO}", "attempts", attempts, "counts", counts)
               : NULL;
}
