#include "worker/worker.h"

#include "base/log.h"
#include "base/loop.h"
#include "base/process.h"
#include "worker/slot.h"

#define RETRY_MIN_MS 100
#define RETRY_MAX_MS 5000
#define FAREWELL_MS 150
/* So that a restart of the coordinator does not waste a finished compile. */
#define TRANSFER_PATIENCE_S 120

struct worker {
    const struct worker_config *config;
    uv_loop_t loop;
    uv_signal_t signals[LOOP_STOP_SIGNAL_COUNT];
    uv_timer_t timer; /* the next search, or the end of the wait for farewells */
    uv_timer_t idle_timer;
    struct uplink uplink;
    struct slot_events events;
    struct slot *slots;
    struct http_client **clients; /* each slot's, for its files */
    unsigned slot_count;
    GError *error;
    atomic_bool is_leaving;

    /* Finding the coordinator, off the loop. */
    struct http_client *finder;
    uv_work_t search;
    char *address;
    GError *search_error;
    uint64_t retry_ms;
    unsigned failed_tries;
};

static void start_search(uv_timer_t *timer);

/* The jobs and the search have been cancelled, and the loop ends when they return. */
static void hang_up(uv_timer_t *timer)
{
    struct worker *worker = timer->data;
    uplink_disconnect(&worker->uplink);
}

static bool any_slot(const struct worker *worker, bool (*holds)(const struct slot *))
{
    for (unsigned i = 0; i < worker->slot_count; i++)
        if (holds(&worker->slots[i]))
            return true;
    return false;
}

static void leave(struct worker *worker)
{
    if (worker->is_leaving)
        return;
    worker->is_leaving = true;
    uv_timer_stop(&worker->idle_timer);
    for (unsigned i = 0; i < worker->slot_count; i++)
        slot_leave(&worker->slots[i]);
    uv_timer_start(&worker->timer, hang_up,
                   any_slot(worker, slot_awaits_farewell) ? FAREWELL_MS : 0, 0);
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

static bool is_busy(const struct slot *slot)
{
    return slot->runner.is_busy;
}

static void on_change(void *data)
{
    struct worker *worker = data;
    if (worker->is_leaving) {
        if (!any_slot(worker, slot_awaits_farewell))
            uv_timer_start(&worker->timer, hang_up, 0, 0);
    } else if (any_slot(worker, is_busy)) {
        uv_timer_stop(&worker->idle_timer);
    } else if (worker->config->idle_limit_ms) {
        uv_timer_start(&worker->idle_timer, on_idle_limit, worker->config->idle_limit_ms, 0);
    }
}

static void on_refusal(GError *error, void *data)
{
    struct worker *worker = data;
    worker->error = error;
    leave(worker);
}

/* Without a connection, a search is under way already. */
static void search_after(struct worker *worker, uint64_t delay_ms)
{
    if (!worker->is_leaving && uplink_is_connected(&worker->uplink) &&
        !uv_is_active((uv_handle_t *)&worker->timer))
        uv_timer_start(&worker->timer, start_search, delay_ms, 0);
}

static void on_silence(void *worker)
{
    search_after(worker, 0);
}

/* Only HTTP, which is authenticated, can confirm another version. */
static void on_other_version(void *worker)
{
    search_after(worker, RETRY_MIN_MS);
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
        for (unsigned i = 0; i < worker->slot_count; i++)
            slot_speak(&worker->slots[i]);
    } else if (address || error_code_of(error) == ERROR_INPUT ||
               ++worker->failed_tries == worker->config->tries_max) {
        worker->error = g_steal_pointer(&error);
        leave(worker);
    } else {
        if (!worker->retry_ms)
            log_line("worker %s will keep trying: %s", worker->config->name, error->message);
        worker->retry_ms = CLAMP(2 * worker->retry_ms, RETRY_MIN_MS,
                                 CLAMP(worker->slots[0].heartbeat_ms, RETRY_MIN_MS, RETRY_MAX_MS));
        uv_timer_start(&worker->timer, start_search, worker->retry_ms, 0);
    }
}

/* The socket is closed first: after a partition it may be dead without knowing. */
static void start_search(uv_timer_t *timer)
{
    struct worker *worker = timer->data;
    uplink_disconnect(&worker->uplink);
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
    for (unsigned i = 0; i < worker->slot_count; i++)
        slot_start(&worker->slots[i], &worker->uplink, &worker->loop);
    on_change(worker);
    start_search(&worker->timer);
    uv_run(&worker->loop, UV_RUN_DEFAULT);

    uplink_fini(&worker->uplink);
    loop_fini(&worker->loop);
    if (worker->error)
        g_propagate_error(error, worker->error);
    return !worker->error;
}

/* The slots share the cache's folder. Each has its own handle on it, so that a dropped task cancels
 * no other's transfer. */
static bool open_slot(struct worker *worker, unsigned index, struct http_client_config http,
                      GError **error)
{
    const struct worker_config *config = worker->config;
    struct slot *slot = &worker->slots[index];
    slot->name = worker->slot_count == 1 ? g_strdup(config->name)
                                         : g_strdup_printf("%s.%u", config->name, index + 1);
    slot->machine = config->machine;
    slot->events = &worker->events;
    slot->runner.run_job = config->run_job;
    slot->runner.limits = config->limits;
    http.cancel = &slot->runner.cancel;
    http.patience_s = config->tries_max > 0 ? 0 : TRANSFER_PATIENCE_S;
    worker->clients[index] = http_client_new(&http);
    struct cache_config cache = {config->cache_folder, config->cache_limit_bytes,
                                 worker->clients[index], http.cancel};
    slot->runner.cache = cache_open(&cache, error);
    return slot->runner.cache || error_blame_input(error);
}

static void close_slots(struct worker *worker)
{
    for (unsigned i = 0; i < worker->slot_count; i++) {
        g_clear_pointer(&worker->slots[i].runner.cache, cache_close);
        g_clear_pointer(&worker->clients[i], http_client_free);
        g_free(worker->slots[i].name);
    }
    g_free(worker->slots);
    g_free(worker->clients);
}

bool worker_run(const struct worker_config *config, GError **error)
{
    unsigned count = MAX(config->jobs, 1);
    struct worker worker = {
        .config = config,
        .uplink = {.key = config->key, .on_other_version = on_other_version, .data = &worker},
        .events = {on_change, on_silence, on_refusal, &worker},
        .slots = g_new0(struct slot, count),
        .clients = g_new0(struct http_client *, count),
        .slot_count = count,
    };
    /* A busy slot holds some twenty descriptors. */
    if (count > 1)
        process_raise_file_limit();
    struct token token = key_token(config->key, ACCESS_WORKER);
    struct http_client_config http = {config->url, token.text, config->ca_file,
                                      .cancel = &worker.is_leaving};
    worker.finder = http_client_new(&http);
    bool ok = true;
    for (unsigned i = 0; ok && i < count; i++)
        ok = open_slot(&worker, i, http, error);
    ok = ok && runner_check(&worker.slots[0].runner, error) && run_loop(&worker, error);
    close_slots(&worker);
    http_client_free(worker.finder);
    return ok;
}
