/* The farm itself: its workers, /healthz and /metrics. */
#include <sys/statvfs.h>

#include "coordinator/routes/routes.h"
#include "coordinator/store/farm_record.h"
#include "protocol/wire/message.h"

#define ATTEMPTS_MAX 10000

static bool get_farm(struct http_request *request, GError **error)
{
    const struct route_context *server = request->data;
    uint64_t attempts = 0;
    struct store *store = http_request_number(request, "attempts", ATTEMPTS_MAX, &attempts, error)
                              ? store_open(server->state_folder, error)
                              : NULL;
    if (!store)
        return false;
    json_auto_t *farm = dispatcher_snapshot(server->coordinator.dispatcher);
    json_object_set_new(farm, "attempts",
                        farm_record_attempts(store, attempts, route_has_switch(request, "every")));
    json_object_set_new(farm, "record", farm_record_counts(store));
    json_object_set_new(farm, "outages", farm_record_outages(store, 0, INT64_MAX));
    bool is_read = store_check(store, error);
    store_close(store);
    return is_read && http_reply_json(request, json_incref(farm));
}

static bool get_health(struct http_request *request, GError **error G_GNUC_UNUSED)
{
    const struct route_context *server = request->data;
    /* This route is public, so the cause goes only to the log, as the coordinator exits. */
    if (!run_manager_check(server->coordinator.manager, ERROR_NOT_NEEDED))
        return http_reply_error(request, 503, "the store cannot be written");
    return http_reply_text(request, "text/plain", text_of("ok\n"));
}

/* As Prometheus would have it, a counter's name ends in _total. */
static void describe(GString *page, const char *name, const char *help)
{
    g_string_append_printf(page, "# HELP jitfarm_%s %s\n# TYPE jitfarm_%s %s\n", name, help, name,
                           g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static void add_plain(GString *page, const char *name, const char *help, double value)
{
    describe(page, name, help);
    g_string_append_printf(page, "jitfarm_%s %.15g\n", name, value);
}

/* Label values are our own words, which need no escaping. */
static void add_labelled(GString *page, const char *name, const char *label, const char *text,
                         double value)
{
    g_string_append_printf(page, "jitfarm_%s{%s=\"%s\"} %.15g\n", name, label, text, value);
}

static double figure(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void add_workers(GString *page, const json_t *workers)
{
    describe(page, "workers",
             "Workers by state; a silent worker is forgotten after ten times the lease timeout.");
    for (const char *const *state =
             (const char *const[]){"busy", "idle", "set-aside", "gone", NULL};
         *state; state++) {
        unsigned count = 0;
        for (size_t i = 0; i < json_array_size(workers); i++)
            count += g_str_equal(
                json_string_value(json_object_get(json_array_get(workers, i), "state")), *state);
        add_labelled(page, "workers", "state", *state, count);
    }
}

static void add_dispatcher(GString *page, const json_t *farm)
{
    static const struct {
        const char *key, *name, *help;
        double divisor;
    } figures[] = {
        {"queued", "tasks_queued", "Tasks that wait for a worker.", 1},
        {"leases", "leases", "Leases that are held.", 1},
        {"reissued", "tasks_reissued_total", "Stragglers given to a further worker.", 1},
        {"busy_ms", "task_seconds_total", "Time that workers spent on attempts.", 1000},
        {"cache_hits", "cache_hits_total", "Blobs that workers found in their caches.", 1},
        {"cache_misses", "cache_misses_total", "Blobs that workers had to fetch.", 1},
        {"fetched_bytes", "fetched_bytes_total", "Bytes that workers fetched.", 1},
        {"refused_messages", "messages_refused_total", "Forged, replayed or malformed messages.",
         1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        add_plain(page, figures[i].name, figures[i].help,
                  figure(farm, figures[i].key) / figures[i].divisor);
    describe(page, "attempts_total", "Attempts at tasks, by how they ended.");
    for (const char *const *end = (const char *const[]){"done", "failed", "lost", NULL}; *end;
         end++)
        add_labelled(page, "attempts_total", "outcome", *end, figure(farm, *end));
    add_workers(page, json_object_get(farm, "workers"));
}

static bool add_store(GString *page, struct store *store, GError **error)
{
    describe(page, "runs", "Stored runs by state.");
    for (enum run_state state = 0; state < RUN_STATE_COUNT; state++)
        add_labelled(page, "runs", "state", run_state_name(state),
                     (double)store_integer(store, "SELECT count(*) FROM runs WHERE state = ?", "s",
                                           run_state_name(state)));
    int64_t waited_ms = store_integer(
        store, "SELECT ? - min(created_ms) FROM runs WHERE state = 'running'", "i", store_now_ms());
    add_plain(page, "oldest_run_age_seconds", "The age of the oldest unfinished run, or 0.",
              (double)waited_ms / 1000);
    struct statvfs disk;
    if (statvfs(store->folder, &disk) == 0)
        add_plain(page, "disk_free_bytes", "Free space on the state folder's disk.",
                  (double)disk.f_bavail * (double)disk.f_frsize);
    return store_check(store, error);
}

static bool get_metrics(struct http_request *request, GError **error)
{
    const struct route_context *server = request->data;
    g_autoptr(GString) page = g_string_new(NULL);
    describe(page, "build_info", "The coordinator's release.");
    add_labelled(page, "build_info", "version", message_release(), 1);
    json_auto_t *farm = dispatcher_snapshot(server->coordinator.dispatcher);
    add_dispatcher(page, farm);
    add_plain(page, "gc_failures_total", "Failures to remove old runs; the log says why.",
              server->gc_failures);
    struct store *store = store_open(server->state_folder, error);
    bool ok = store && add_store(page, store, error);
    store_close(store);
    return ok && http_reply_text(request, "text/plain; version=0.0.4", text_of(page->str));
}

const struct http_route farm_routes[] = {
    {"GET", "/api/v1/farm", ACCESS_READ, .handle = get_farm},
    {"GET", "/healthz", ACCESS_PUBLIC, .handle = get_health},
    {"GET", "/metrics", ACCESS_READ, .handle = get_metrics},
    {0},
};
