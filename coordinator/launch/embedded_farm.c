#include "coordinator/launch/embedded_farm.h"

#include <signal.h>
#include <unistd.h>

#include "coordinator/coordinator.h"
#include "coordinator/http/listener.h"
#include "coordinator/store/scratch.h"

#define WATCH_INTERVAL_MS 50
/* Local workers have no network delays, so a silent one is dead and its task can be reassigned
 * soon. */
#define LOCAL_LEASE_MS 5000

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

struct embedded_farm {
    const struct embedded_farm_config *config;
    struct scratch scratch;
    char *key_file;
    struct farm_key key;
    struct coordinator coordinator;
    int64_t id;

    uv_loop_t loop;
    uv_timer_t watch;
    uv_signal_t signals[G_N_ELEMENTS(stop_signals)];
    bool has_workers;
    bool is_interrupted;
    GError *failure;
};

static bool check_hosts(const struct plan *plan, GError **error)
{
    for (unsigned i = 0; i < plan->toolchains->len; i++) {
        const struct plan_toolchain *toolchain = plan->toolchains->pdata[i];
        if (!g_str_equal(toolchain->host, target_host()->name))
            return error_input(error, "%s runs on %s, and this machine is %s", toolchain->jit_path,
                               toolchain->host, target_host()->name);
    }
    return true;
}

/* nanomsg cannot bind port 0, so a free port is found by listening on it for a moment. */
static bool find_free_port(const char *host, unsigned *port, GError **error)
{
    int fd = listener_open(host, port, error);
    return fd >= 0 && close(fd) == 0;
}

static bool start_on_network(struct embedded_farm *farm, struct coordinator_config config,
                             GError **error)
{
    const char *host = farm->config->group->listen;
    unsigned port = 0;
    if (!find_free_port(host, &port, error))
        return error_blame_input(error);
    g_autofree char *bound =
        g_uri_join(G_URI_FLAGS_NONE, "tcp", NULL, host, (int)port, "", NULL, NULL);
    g_autofree char *told = g_strdup_printf("tcp://*:%u", port);
    config.dispatcher.address = bound;
    config.dispatcher.reissue_stragglers = true;
    config.http = (struct http_config){.host = host, .dispatcher_address = told};
    return coordinator_start(&farm->coordinator, &config, error);
}

static bool start_in_private(struct embedded_farm *farm, struct coordinator_config config,
                             GError **error)
{
    g_autofree char *address = g_strdup_printf("ipc://%s/tasks", farm->scratch.socket_folder);
    config.dispatcher.address = address;
    config.dispatcher.lease_ms = LOCAL_LEASE_MS;
    config.dispatcher.workers_are_alike = true;
    config.http = (struct http_config){.host = "127.0.0.1"};
    return coordinator_start(&farm->coordinator, &config, error);
}

static bool start_coordinator(struct embedded_farm *farm, const struct plan *plan, GError **error)
{
    farm->key_file = g_build_filename(farm->scratch.folder, "key", NULL);
    if (!key_load_or_create(farm->key_file, &farm->key, error))
        return false;
    struct coordinator_config config = {.state_folder = farm->config->state_folder,
                                        .owner = farm->scratch.owner,
                                        .dispatcher = {.key = &farm->key}};
    if (farm->config->group->listen)
        return start_on_network(farm, config, error);
    return check_hosts(plan, error) && start_in_private(farm, config, error);
}

static bool submit(struct embedded_farm *farm, struct plan *plan, GError **error)
{
    const struct embedded_farm_config *config = farm->config;
    bool is_merged = config->mergers && merge_suits(plan);
    run_manager_leave_merging(farm->coordinator.manager);
    if (!run_manager_submit(farm->coordinator.manager, plan, NULL, &farm->id, error))
        return false;
    if (is_merged)
        g_ptr_array_add(config->mergers,
                        merger_start(config->state_folder, farm->id, MERGER_AWAITED));
    return true;
}

static void start_workers(struct embedded_farm *farm, const struct run_progress *progress)
{
    struct worker_group *group = farm->config->group;
    struct worker_group_setup setup = {.loop = &farm->loop,
                                       .url = http_server_url(farm->coordinator.server),
                                       .folder = farm->scratch.folder,
                                       .key_file = farm->key_file,
                                       .progress = progress};
    farm->has_workers = true;
    group->start(group, &setup, &farm->failure);
}

static void on_signal(uv_signal_t *handle, int signal G_GNUC_UNUSED)
{
    struct embedded_farm *farm = handle->data;
    farm->is_interrupted = true;
}

static void on_watch(uv_timer_t *timer)
{
    struct embedded_farm *farm = timer->data;
    struct run_manager *manager = farm->coordinator.manager;
    struct worker_group *group = farm->config->group;
    bool is_sound = !farm->failure && run_manager_check(manager, &farm->failure) &&
                    (!farm->has_workers || group->check(group, &farm->failure));
    /* Cancelling fails only if the run has ended or the store has failed, which run_manager_check()
     * reports. */
    if (!is_sound || farm->is_interrupted)
        run_manager_cancel(manager, farm->id, is_sound ? "interrupted" : farm->failure->message,
                           ERROR_NOT_NEEDED);

    struct run_progress progress = {0};
    run_manager_progress(manager, farm->id, &progress);
    if (farm->config->on_progress)
        farm->config->on_progress(farm->id, &progress, farm->config->data);
    if (is_sound && progress.state == RUN_RUNNING) {
        if (!farm->has_workers)
            start_workers(farm, &progress);
        return;
    }
    uv_close((uv_handle_t *)timer, NULL);
    if (farm->has_workers)
        group->stop(group);
}

static bool follow(struct embedded_farm *farm, GError **error)
{
    int status = uv_loop_init(&farm->loop);
    if (status != 0)
        return error_system(error, "cannot start a loop: %s", uv_strerror(status));
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
        uv_signal_init(&farm->loop, &farm->signals[i]);
        farm->signals[i].data = farm;
        /* Keep ignoring an ignored signal: SIGHUP under nohup, or SIGINT in a background job. */
        struct sigaction inherited;
        sigaction(stop_signals[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN)
            uv_signal_start(&farm->signals[i], on_signal, stop_signals[i]);
        uv_unref((uv_handle_t *)&farm->signals[i]);
    }
    uv_timer_init(&farm->loop, &farm->watch);
    farm->watch.data = farm;
    uv_timer_start(&farm->watch, on_watch, 0, WATCH_INTERVAL_MS);
    uv_run(&farm->loop, UV_RUN_DEFAULT);

    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
        uv_close((uv_handle_t *)&farm->signals[i], NULL);
    uv_run(&farm->loop, UV_RUN_DEFAULT);
    uv_loop_close(&farm->loop);
    if (farm->failure)
        g_propagate_error(error, farm->failure);
    return !farm->failure;
}

bool embedded_farm_run(const struct embedded_farm_config *config, struct plan *plan, int64_t *id,
                       GError **error)
{
    struct embedded_farm farm = {.config = config};
    bool ended = scratch_init(&farm.scratch, config->state_folder, error) &&
                 start_coordinator(&farm, plan, error) &&
                 submit(&farm, g_steal_pointer(&plan), error) && follow(&farm, error);
    coordinator_stop(&farm.coordinator);
    scratch_fini(&farm.scratch);
    g_free(farm.key_file);
    plan_free(plan);
    *id = farm.id;
    return ended;
}
