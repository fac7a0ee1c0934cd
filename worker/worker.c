#include "worker/worker.h"

#include "base/log.h"
#include "base/loop.h"
#include "jit/model/target.h"
#include "worker/uplink.h"

#define FIRST_HEARTBEAT_MS 1000
/* The coordinator answers within a heartbeat; after this many, the connection is made anew. */
#define PATIENCE_HEARTBEATS 3
#define PATIENCE_MIN_MS 1000
#define RETRY_MIN_MS 100
#define RETRY_MAX_MS 5000
#define FAREWELL_MS 150
/* So that a restart of the coordinator does not waste a finished compile. */
#define TRANSFER_PATIENCE_S 120

struct worker {
    const struct worker_config *config;
    uv_loop_t loop;
    uv_signal_t signals[LOOP_STOP_SIGNAL_COUNT];
    uv_timer_t timer; /* the next step, unless a reply or a job's end comes first */
    uv_timer_t idle_timer;
    struct uplink uplink;
    struct runner runner;
    uint64_t heartbeat_ms;
    GError *error;
    atomic_bool is_leaving;

    /* The lease. With an outcome, it waits to be acknowledged. */
    struct digest key;
    json_int_t epoch;
    char *label;
    json_t *outcome;

    /* Finding the coordinator, off the loop. */
    struct http_client *finder;
    uv_work_t search;
    char *address;
    GError *search_error;
    uint64_t retry_ms;
    unsigned failed_tries;
};

static void start_search(uv_timer_t *timer);

static json_t *request_of(const struct worker *worker, const char *type)
{
    struct cache_counts counts = cache_count(worker->runner.cache);
    return json_pack("{s:s, s:o, s:s, s:o, s:o, s:I, s:I, s:I, s:I}", "type", type, "name",
                     message_string(worker->config->name), "host", target_host()->name, "cache",
                     message_string(cache_id(worker->runner.cache)), "key",
                     json_from_digest(&worker->key), "epoch", worker->epoch, "cache_hits",
                     (json_int_t)counts.hits, "cache_misses", (json_int_t)counts.misses,
                     "fetched_bytes", (json_int_t)counts.fetched_bytes);
}

/* Every request holds the worker's whole state, so a lost one needs no resending. */
static void speak(struct worker *worker)
{
    if (worker->is_leaving || !worker->uplink.socket.poll)
        return;
    const char *type = worker->outcome ? "result" : "ask";
    json_t *request = request_of(worker, worker->runner.is_busy ? "heartbeat" : type);
    json_object_update(request, worker->outcome);
    uplink_send(&worker->uplink, request);
    uv_timer_start(&worker->timer, start_search,
                   MAX(PATIENCE_HEARTBEATS * worker->heartbeat_ms, PATIENCE_MIN_MS), 0);
}

static void speak_later(uv_timer_t *timer)
{
    speak(timer->data);
}

/* The job and the search have been cancelled, and the loop ends when they return. */
static void hang_up(uv_timer_t *timer)
{
    struct worker *worker = timer->data;
    uv_timer_stop(timer);
    uplink_fini(&worker->uplink);
}

static void leave(struct worker *worker)
{
    if (worker->is_leaving)
        return;
    worker->is_leaving = worker->runner.cancel = true;
    uv_timer_stop(&worker->idle_timer);
    bool is_known = worker->uplink.ticket && worker->uplink.socket.poll;
    if (is_known)
        uplink_send(&worker->uplink, request_of(worker, "leave"));
    uv_timer_start(&worker->timer, hang_up, is_known ? FAREWELL_MS : 0, 0);
}

static void on_signal(uv_signal_t *handle, int number)
{
    log_line("leaving on SIG%s", sigabbrev_np(number));
    leave(handle->data);
}

static void on_idle_limit(uv_timer_t *timer)
{
    log_line("leaving for lack of work");
    leave(timer->data);
}

static void start_idling(struct worker *worker)
{
    if (worker->config->idle_limit_ms && !worker->is_leaving)
        uv_timer_start(&worker->idle_timer, on_idle_limit, worker->config->idle_limit_ms, 0);
}

static void forget_lease(struct worker *worker)
{
    worker->key = (struct digest){0};
    g_clear_pointer(&worker->label, g_free);
    json_decref(g_steal_pointer(&worker->outcome));
}

static void on_finished(json_t *outcome, void *data)
{
    struct worker *worker = data;
    const char *failure = json_string_value(json_object_get(outcome, "failure"));
    worker->outcome = outcome;
    if (worker->runner.cancel) {
        log_line("%s: dropped by worker %s", worker->label, worker->config->name);
        forget_lease(worker);
    } else {
        log_line("%s: %s on worker %s%s%s", worker->label, failure ? "failed" : "done",
                 worker->config->name, failure ? ": " : "", failure ? failure : "");
    }
    start_idling(worker);
    speak(worker);
}

static void take_lease(struct worker *worker, json_t *reply)
{
    const char *key, *label, *job;
    forget_lease(worker);
    if (json_unpack(reply, "{s:s, s:I, s:s, s:s}", "key", &key, "epoch", &worker->epoch, "label",
                    &label, "job", &job) != 0 ||
        !digest_parse(key, &worker->key))
        return;
    worker->label = g_strdup(label);
    uv_timer_stop(&worker->idle_timer);
    runner_start(&worker->runner, &worker->loop, job);
}

/* Returns whether to speak again at once, rather than after a heartbeat. */
static bool obey(struct worker *worker, json_t *reply)
{
    const char *type = json_string_value(json_object_get(reply, "type"));
    bool is_busy = worker->runner.is_busy;
    if (g_strcmp0(type, "welcome") == 0) {
        if (!message_check_hello(reply, &worker->error))
            leave(worker);
        return true;
    }
    if (g_strcmp0(type, "wait") == 0 && !is_busy) {
        forget_lease(worker);
        return true;
    }
    if (g_strcmp0(type, "lease") == 0 && !is_busy)
        take_lease(worker, reply);
    else if (g_strcmp0(type, "continue") == 0)
        worker->epoch = json_integer_value(json_object_get(reply, "epoch"));
    else if (g_strcmp0(type, "drop") == 0)
        worker->runner.cancel = true;
    return g_strcmp0(type, "again") == 0;
}

static void on_reply(json_t *reply, void *data)
{
    struct worker *worker = data;
    if (worker->is_leaving) {
        uv_timer_start(&worker->timer, hang_up, 0, 0);
        return;
    }
    if (!reply) { /* only HTTP, which is authenticated, can confirm another version */
        uv_timer_start(&worker->timer, start_search, RETRY_MIN_MS, 0);
        return;
    }
    json_int_t heartbeat_ms = json_integer_value(json_object_get(reply, "heartbeat_ms"));
    if (heartbeat_ms > 0)
        worker->heartbeat_ms = heartbeat_ms;
    if (obey(worker, reply))
        speak(worker);
    else
        uv_timer_start(&worker->timer, speak_later, worker->heartbeat_ms, 0);
}

static void search(uv_work_t *work)
{
    struct worker *worker = work->data;
    worker->address = uplink_discover(worker->finder, worker->config->url, &worker->search_error);
}

static void end_search(uv_work_t *work, int status G_GNUC_UNUSED)
{
    struct worker *worker = work->data;
    g_autofree char *address = g_steal_pointer(&worker->address);
    g_autoptr(GError) error = g_steal_pointer(&worker->search_error);
    if (worker->is_leaving)
        return;
    if (address && uplink_connect(&worker->uplink, address, &worker->loop, &error)) {
        log_line("worker %s is calling %s", worker->config->name, address);
        worker->retry_ms = worker->failed_tries = 0;
        speak(worker);
    } else if (address || error_code_of(error) == ERROR_INPUT ||
               ++worker->failed_tries == worker->config->tries_max) {
        worker->error = g_steal_pointer(&error);
        leave(worker);
    } else {
        if (!worker->retry_ms)
            log_line("worker %s will keep trying: %s", worker->config->name, error->message);
        worker->retry_ms = CLAMP(2 * worker->retry_ms, RETRY_MIN_MS,
                                 CLAMP(worker->heartbeat_ms, RETRY_MIN_MS, RETRY_MAX_MS));
        uv_timer_start(&worker->timer, start_search, worker->retry_ms, 0);
    }
}

/* The socket is closed first: after a partition it may be dead without knowing. */
static void start_search(uv_timer_t *timer)
{
    struct worker *worker = timer->data;
    message_socket_close(&worker->uplink.socket);
    uv_queue_work(&worker->loop, &worker->search, search, end_search);
}

static bool run_loop(struct worker *worker, GError **error)
{
    if (!loop_init(&worker->loop, error))
        return false;
    loop_watch_stop_signals(&worker->loop, worker->signals, on_signal, worker);
    uv_timer_init(&worker->loop, &worker->timer);
    uv_timer_init(&worker->loop, &worker->idle_timer);
    worker->timer.data = worker->idle_timer.data = worker->search.data = worker;
    start_idling(worker);
    start_search(&worker->timer);
    uv_run(&worker->loop, UV_RUN_DEFAULT);

    loop_fini(&worker->loop);
    forget_lease(worker);
    if (worker->error)
        g_propagate_error(error, worker->error);
    return !worker->error;
}

bool worker_run(const struct worker_config *config, GError **error)
{
    struct worker worker = {
        .config = config,
        .heartbeat_ms = FIRST_HEARTBEAT_MS,
        .uplink = {.key = config->key, .on_reply = on_reply, .data = &worker},
        .runner = {.run_job = config->run_job,
                   .limits = config->limits,
                   .on_finished = on_finished,
                   .data = &worker},
    };
    struct token token = key_token(config->key, ACCESS_WORKER);
    struct http_client_config http = {config->url, token.text, config->ca_file,
                                      .cancel = &worker.is_leaving};
    worker.finder = http_client_new(&http);
    http.cancel = &worker.runner.cancel;
    http.patience_s = config->tries_max > 0 ? 0 : TRANSFER_PATIENCE_S;
    struct cache_config cache = {config->cache_folder, config->cache_limit_bytes,
                                 http_client_new(&http), http.cancel};
    worker.runner.cache = cache_open(&cache, error);
    bool ok = worker.runner.cache ? runner_check(&worker.runner, error) && run_loop(&worker, error)
                                  : error_blame_input(error);
    g_clear_pointer(&worker.runner.cache, cache_close);
    http_client_free(cache.client);
    http_client_free(worker.finder);
    return ok;
}
