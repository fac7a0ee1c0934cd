#include "coordinator/dispatch/survey.h"

static json_int_t unix_ms_of(uint64_t then_ms, uint64_t now_ms)
{
    return g_get_real_time() / 1000 - (int64_t)(now_ms - then_ms);
}

static const char *state_name(const struct peer *peer, const struct worker_view *view)
{
    if (!view->is_alive)
        return "gone";
    if (peer->attempt.task)
        return "busy";
    return view->is_set_aside ? "set-aside" : "idle";
}

static json_t *task_to_json(const struct attempt *attempt, uint64_t now_ms)
{
    const struct task *task = attempt->task;
    return task ? json_pack("{so sI sI sI}", "label", json_from_string(task->label), "run",
                            (json_int_t)task->run, "cost_ms", (json_int_t)task->cost_ms,
                            "start_unix_ms", unix_ms_of(attempt->start_ms, now_ms))
                : json_null();
}

static json_t *worker_to_json(const struct exchange *exchange, const struct peer *peer,
                              uint64_t now_ms)
{
    struct worker_view view = scheduler_view(exchange->scheduler, peer->session, now_ms);
    const char *trouble = NULL;
    if (!view.is_alive && peer->was_lost)
        trouble = "lost";
    else if (view.is_alive && peers_is_silent(&exchange->peers, peer, now_ms))
        trouble = "silent";
    return json_pack("{ss ss ss ss? so so sI sI sI sI sI sI sI sI}", "name", peer->name, "host",
                     peer->host, "state", state_name(peer, &view), "trouble", trouble, "reason",
                     json_from_string(view.is_set_aside ? peer->last_fault : NULL), "task",
                     task_to_json(&peer->attempt, now_ms), "joined_unix_ms",
                     unix_ms_of(peer->joined_ms, now_ms), "heard_unix_ms",
                     unix_ms_of(peer->heard_ms, now_ms), "done", (json_int_t)peer->done_count,
                     "failed", (json_int_t)peer->failed_count, "busy_ms", (json_int_t)peer->busy_ms,
                     "cache_hits", peer->cache_hits, "cache_misses", peer->cache_misses,
                     "fetched_bytes", peer->fetched_bytes);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct peer *)left)->name, ((const struct peer *)right)->name);
}

json_t *survey_farm(const struct exchange *exchange, uint64_t now_ms)
{
    json_t *workers = json_array();
    g_autoptr(GList) sorted =
        g_list_sort(g_hash_table_get_values(exchange->peers.by_session), by_name);
    for (const GList *link = sorted; link; link = link->next)
        json_array_append_new(workers, worker_to_json(exchange, link->data, now_ms));

    struct scheduler_counts counts = scheduler_count(exchange->scheduler);
    json_t *farm = json_pack("{so sI sI sI}", "workers", workers, "queued",
                             (json_int_t)counts.queued, "leases", (json_int_t)counts.leases,
                             "refused_messages", (json_int_t)exchange->peers.refused_count);
    json_object_update_new(farm, activity_counts(&exchange->activity, counts.reissues));
    return farm;
}

char *survey_why_waiting(const struct exchange *exchange, int64_t run, const char *const *hosts,
                         uint64_t now_ms)
{
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    const char *silent_holder = NULL;
    int64_t ahead = INT64_MAX;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, exchange->peers.by_session);
    for (void *value; g_hash_table_iter_next(&iterator, NULL, &value);) {
        const struct peer *peer = value;
        struct worker_view view = scheduler_view(exchange->scheduler, peer->session, now_ms);
        bool is_silent = peers_is_silent(&exchange->peers, peer, now_ms);
        if (view.is_alive && !is_silent)
            g_hash_table_add(present, peer->host);
        if (!view.task)
            continue;
        if (view.task->run != run)
            ahead = MIN(ahead, view.task->run);
        else if (is_silent)
            silent_holder = peer->name;
        else
            return NULL;
    }
    for (; *hosts; hosts++)
        if (!g_hash_table_contains(present, *hosts))
            return g_strdup_printf("the farm has no %s worker now", *hosts);
    if (silent_holder)
        return g_strdup_printf("worker %s has its task, and is silent", silent_holder);
    return ahead < INT64_MAX ? g_strdup_printf("the farm is busy with run %" G_GINT64_FORMAT, ahead)
                             : NULL;
}
