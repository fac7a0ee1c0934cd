#include "coordinator/dispatch/activity.h"

#include "base/log.h"

#define ATTEMPTS_KEPT 10000

static const char *const end_names[ATTEMPT_END_COUNT] = {"done", "failed", "lost"};

struct attempt {
    char *label;
    char *worker;
    char *reason;
    int64_t run;
    enum attempt_end end;
    uint64_t cost_ms;
    int64_t start_unix_ms;
    uint64_t elapsed_ms;
};

static void attempt_free(void *data)
{
    struct attempt *attempt = data;
    g_free(attempt->label);
    g_free(attempt->worker);
    g_free(attempt->reason);
    g_free(attempt);
}

void activity_fini(struct activity *activity)
{
    g_queue_clear_full(&activity->attempts, attempt_free);
}

static json_int_t unix_ms_before(uint64_t elapsed_ms)
{
    return g_get_real_time() / 1000 - (int64_t)elapsed_ms;
}

void activity_record(struct activity *activity, struct peer *peer, const struct task *task,
                     enum attempt_end end, uint64_t elapsed_ms, const char *reason)
{
    log_line("%s: %s on worker %s after %" G_GUINT64_FORMAT " ms%s%s", task->label, end_names[end],
             peer->name, elapsed_ms, reason ? ": " : "", reason ? reason : "");
    activity->counts[end]++;
    activity->busy_ms += elapsed_ms;
    peer->busy_ms += elapsed_ms;
    *(end == ATTEMPT_DONE ? &peer->done_count : &peer->failed_count) += 1;
    if (reason) {
        g_free(peer->last_fault);
        peer->last_fault = g_strdup(reason);
    }

    struct attempt *attempt = g_new(struct attempt, 1);
    *attempt = (struct attempt){.label = g_strdup(task->label),
                                .worker = g_strdup(peer->name),
                                .reason = g_strdup(reason),
                                .run = task->run,
                                .end = end,
                                .cost_ms = task->cost_ms,
                                .start_unix_ms = unix_ms_before(elapsed_ms),
                                .elapsed_ms = elapsed_ms};
    g_queue_push_tail(&activity->attempts, attempt);
    if (activity->attempts.length > ATTEMPTS_KEPT)
        attempt_free(g_queue_pop_head(&activity->attempts));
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

static json_t *attempt_to_json(const struct attempt *attempt)
{
    return json_pack("{s:o, s:I, s:s, s:s, s:o, s:I, s:I, s:I}", "label",
                     json_from_string(attempt->label), "run", (json_int_t)attempt->run, "worker",
                     attempt->worker, "outcome", end_names[attempt->end], "reason",
                     json_from_string(attempt->reason), "cost_ms", (json_int_t)attempt->cost_ms,
                     "start_unix_ms", (json_int_t)attempt->start_unix_ms, "elapsed_ms",
                     (json_int_t)attempt->elapsed_ms);
}

static const char *state_name(const struct worker_view *view)
{
    if (!view->is_alive)
        return "gone";
    if (view->task)
        return "busy";
    return view->is_set_aside ? "set-aside" : "idle";
}

static json_t *worker_to_json(const struct peer *peer, const struct scheduler *scheduler,
                              uint64_t now_ms)
{
    struct worker_view view = scheduler_view(scheduler, peer->session, now_ms);
    json_t *task =
        view.task
            ? json_pack("{s:o, s:I, s:I, s:I}", "label", json_from_string(view.task->label), "run",
                        (json_int_t)view.task->run, "cost_ms", (json_int_t)view.task->cost_ms,
                        "start_unix_ms", unix_ms_before(now_ms - view.start_ms))
            : json_null();
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:I, s:I, s:I, s:I, s:I, s:I, s:I}", "name",
                     peer->name, "host", peer->host, "state", state_name(&view), "reason",
                     json_from_string(view.is_set_aside ? peer->last_fault : NULL), "task", task,
                     "joined_unix_ms", unix_ms_before(now_ms - peer->joined_ms), "done",
                     (json_int_t)peer->done_count, "failed", (json_int_t)peer->failed_count,
                     "busy_ms", (json_int_t)peer->busy_ms, "cache_hits", peer->cache_hits,
                     "cache_misses", peer->cache_misses, "fetched_bytes", peer->fetched_bytes);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct peer *)left)->name, ((const struct peer *)right)->name);
}

json_t *activity_snapshot(const struct activity *activity, const struct peers *peers,
                          const struct scheduler *scheduler, unsigned attempts_max)
{
    json_t *workers = json_array();
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(peers->by_session), by_name);
    for (const GList *link = sorted; link; link = link->next)
        json_array_append_new(workers,
                              worker_to_json(link->data, scheduler, uv_hrtime() / 1000000));

    json_t *attempts = json_array();
    for (const GList *link = activity->attempts.tail;
         link && json_array_size(attempts) < attempts_max; link = link->prev)
        json_array_append_new(attempts, attempt_to_json(link->data));

    struct scheduler_counts counts = scheduler_count(scheduler);
    json_t *snapshot = json_pack(
        "{s:o, s:o, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:I}", "workers", workers, "attempts",
        attempts, "queued", (json_int_t)counts.queued, "leases", (json_int_t)counts.leases,
        "reissued", (json_int_t)counts.reissues, "busy_ms", (json_int_t)activity->busy_ms,
        "refused_messages", (json_int_t)peers->refused_count, "cache_hits",
        (json_int_t)activity->cache_hits, "cache_misses", (json_int_t)activity->cache_misses,
        "fetched_bytes", (json_int_t)activity->fetched_bytes);
    for (enum attempt_end end = 0; end < ATTEMPT_END_COUNT; end++)
        json_object_set_new(snapshot, end_names[end], json_integer(activity->counts[end]));
    return snapshot;
}
