#include "coordinator/service/service.h"

#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/loop.h"
#include "coordinator/http/listener.h"
#include "coordinator/routes/routes.h"
#include "coordinator/store/farm_record.h"
#include "coordinator/store/state.h"
#include "protocol/wire/message.h"

#define COLLECT_INTERVAL_US (6 * G_TIME_SPAN_HOUR)
#define WATCH_INTERVAL_MS 250

/* Every table of routes; the first match serves a request. */
static const struct http_route *const route_tables[] = {
    run_routes, farm_routes, history_routes, page_routes, result_routes, context_routes,
};

static bool write_token(const struct service *service, const char *name, enum access access,
                        GError **error)
{
    g_autofree char *path = g_build_filename(service->routes.state_folder, name, NULL);
    g_autofree char *line = g_strconcat(key_token(&service->key, access).text, "\n", NULL);
    /* Removed first, or it would keep the old file's mode. */
    return files_remove(path, error) &&
           g_file_set_contents_full(path, line, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

static bool prepare_folder(struct service *service, const char *key_file, GError **error)
{
    if (!(service->routes.blobs = state_open_blobs(service->routes.state_folder, error)))
        return false;
    g_autofree char *lock = g_build_filename(service->routes.state_folder, FARM_LOCK_NAME, NULL);
    if (!state_check_local(service->routes.state_folder, error) ||
        !farm_record_last_alive(service->routes.state_folder, &service->uptime.alive_ms, error) ||
        !files_try_lock(lock, &service->uptime.lock, error))
        return false;
    if (service->uptime.lock < 0)
        return error_input(error, "cannot lock %s; is another coordinator using the folder?", lock);
    g_autofree char *own_key = g_build_filename(service->routes.state_folder, "farm.key", NULL);
    return (key_file ? key_load(key_file, &service->key, error)
                     : key_load_or_create(own_key, &service->key, error)) &&
           write_token(service, "submit.token", ACCESS_SUBMIT, error) &&
           write_token(service, "read.token", ACCESS_READ, error);
}

static void *collect_now_and_then(void *data)
{
    struct service *service = data;
    do {
        g_autoptr(GError) error = NULL;
        struct retention_result result;
        if (!retention_apply(service->routes.state_folder, &service->retention, &result, &error)) {
            service->routes.gc_failures++;
            log_line("cannot remove old runs: %s", error->message);
        } else if (result.runs || result.blobs) {
            log_line("removed %u old runs and %u files", result.runs, result.blobs);
        }
    } while (!g_async_queue_timeout_pop(service->stop_order, COLLECT_INTERVAL_US));
    return NULL;
}

/* nanomsg cannot bind port 0, so a free port is found by listening on it for a moment. That
 * also checks the address, with a better message than nanomsg's. */
static bool choose_task_port(const struct service_config *config, unsigned *port, GError **error)
{
    *port = config->task_port || !config->port ? config->task_port : config->port + 1;
    int fd = listener_open(config->host, port, error);
    return fd >= 0 && close(fd) == 0;
}

static bool start_coordinator(struct service *service, const struct service_config *config,
                              GError **error)
{
    unsigned task_port;
    if (!choose_task_port(config, &task_port, error))
        return false;
    g_autofree char *bound =
        g_uri_join(G_URI_FLAGS_NONE, "tcp", NULL, config->host, (int)task_port, "", NULL, NULL);
    g_autofree char *told = config->task_address ? g_strconcat("tcp://", config->task_address, NULL)
                                                 : g_strdup_printf("tcp://*:%u", task_port);
    struct http_route_table tables[G_N_ELEMENTS(route_tables) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(route_tables); i++)
        tables[i] = (struct http_route_table){route_tables[i], &service->routes};
    struct coordinator_config whole = {
        .state_folder = service->routes.state_folder,
        .owner = RUN_OWNER_SERVICE,
        .dispatcher = {.address = bound,
                       .key = &service->key,
                       .lease_ms = config->lease_ms,
                       .reissue_stragglers = config->reissue_stragglers},
        .http = {.host = config->host,
                 .port = config->port,
                 .token_folder = service->routes.state_folder,
                 .dispatcher_address = told,
                 .tables = tables,
                 .certificate_file = config->certificate_file,
                 .private_key_file = config->private_key_file},
    };
    if (!coordinator_start(&service->routes.coordinator, &whole, error))
        return false;
    log_line("jitfarm %s is listening on %s, and for tasks on port %u", message_release(),
             http_server_url(service->routes.coordinator.server), task_port);
    return true;
}

bool service_start(struct service *service, const struct service_config *config, GError **error)
{
    *service = (struct service){
        .routes = {.state_folder = g_strdup(config->state_folder), .answers = answers_new()},
        .uptime = {.lock = -1},
        .retention = config->retention,
        .stop_order = g_async_queue_new()};
    service->retention.cancel = &service->is_stopping;
    service->uptime.state_folder = service->routes.state_folder;
    if (!prepare_folder(service, config->key_file, error) ||
        !uptime_start(&service->uptime, error) || !start_coordinator(service, config, error))
        return false;
    service->collector = g_thread_new("collector", collect_now_and_then, service);
    return true;
}

static void on_signal(uv_signal_t *handle, int number)
{
    log_line("stopping on SIG%s", sigabbrev_np(number));
    uv_stop(handle->loop);
}

/* A viewer has no run manager. */
static bool check_manager(const struct service *service, GError **error)
{
    return !service->routes.coordinator.manager ||
           run_manager_check(service->routes.coordinator.manager, error);
}

static void on_watch(uv_timer_t *timer)
{
    struct service *service = timer->data;
    /* service_wait() asks the run manager again, for the cause. */
    if (!check_manager(service, ERROR_NOT_NEEDED) ||
        (service->routes.coordinator.manager && !uptime_beat(&service->uptime, &service->failure)))
        uv_stop(timer->loop);
}

bool service_wait(struct service *service, GError **error)
{
    uv_loop_t loop;
    if (!loop_init(&loop, error))
        return false;
    uv_signal_t signals[LOOP_STOP_SIGNAL_COUNT];
    loop_watch_stop_signals(&loop, signals, on_signal, NULL);
    uv_timer_t watch = {.data = service};
    uv_timer_init(&loop, &watch);
    uv_timer_start(&watch, on_watch, WATCH_INTERVAL_MS, WATCH_INTERVAL_MS);
    uv_run(&loop, UV_RUN_DEFAULT);
    loop_fini(&loop);
    if (!service->failure)
        return check_manager(service, error);
    g_propagate_error(error, g_steal_pointer(&service->failure));
    return false;
}

void service_stop(struct service *service)
{
    service->is_stopping = true;
    g_async_queue_push(service->stop_order, service);
    g_clear_pointer(&service->collector, g_thread_join);
    coordinator_stop(&service->routes.coordinator);
    if (service->uptime.lock >= 0)
        close(service->uptime.lock);
    answers_free(service->routes.answers);
    g_async_queue_unref(service->stop_order);
    g_free(service->routes.state_folder);
    blobs_unref(service->routes.blobs);
}
