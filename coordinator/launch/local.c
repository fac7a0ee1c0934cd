#include "coordinator/launch/local.h"

#include <signal.h>

#include "coordinator/coordinator.h"
#include "coordinator/launch/pool.h"
#include "coordinator/launch/scratch.h"

#define WATCH_INTERVAL_MS 50
/* No network stands between us, so a silent worker is dead and its task can move on soon. */
#define LEASE_MS 5000
#define KEY_FILE "key"

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

struct local {
    const struct local_config *config;
    struct scratch scratch;
    struct farm_key key;
    struct coordinator coordinator;
    int64_t id;

    uv_loop_t loop;
    uv_timer_t watch;
    uv_signal_t signals[G_N_ELEMENTS(stop_signals)];
    struct pool *pool;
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

static bool start_coordinator(struct local *local, GError **error)
{
    g_autofree char *key_path = g_build_filename(local->scratch.folder, KEY_FILE, NULL);
    g_autofree char *address = g_strdup_printf("ipc://%s/tasks", local->scratch.socket_folder);
    struct coordinator_config config = {
        .state_folder = local->config->state_folder,
        .owner = local->scratch.owner,
        .dispatcher = {.address = address, .key = &local->key, .lease_ms = LEASE_MS},
        .http = {.host = "127.0.0.1"},
    };
    return key_load_or_create(key_path, &local->key, error) &&
           coordinator_start(&local->coordinator, &config, error);
}

static void add_limit(GStrvBuilder *arguments, const char *flag, unsigned seconds)
{
    g_autofree char *word = g_strdup_printf("%s=%u", flag, seconds);
    if (seconds > 0)
        g_strv_builder_add(arguments, word);
}

/* They run the user's own JITs on the user's own machine: no sandbox, no memory limit. */
static void start_workers(struct local *local)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "worker", "--farm", http_server_url(local->coordinator.server),
                            "--key-file", KEY_FILE, "--cache", "cache", "--no-sandbox",
                            "--memory-limit-mb=0", "--quiet", NULL);
    add_limit(builder, "--time-limit-s", local->config->time_limit_s);
    add_limit(builder, "--hang-limit-s", local->config->hang_limit_s);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    local->pool = pool_start(&local->loop, local->config->jobs, (const char *const *)arguments,
                             local->scratch.folder);
}

static void on_signal(uv_signal_t *handle, int signal G_GNUC_UNUSED)
{
    struct local *local = handle->data;
    local->is_interrupted = true;
}

static void on_watch(uv_timer_t *timer)
{
    struct local *local = timer->data;
    struct ledger *ledger = local->coordinator.ledger;
    bool is_sound = ledger_check(ledger, &local->failure) &&
                    (!local->pool || pool_check(local->pool, &local->failure));
    if (!is_sound || local->is_interrupted)
        ledger_cancel(ledger, local->id, is_sound ? "interrupted" : local->failure->message, NULL);

    struct run_progress progress = {0};
    ledger_progress(ledger, local->id, &progress);
    if (local->config->on_progress)
        local->config->on_progress(local->id, &progress, local->config->data);
    if (is_sound && progress.state == RUN_RUNNING) {
        if (!local->pool)
            start_workers(local);
        return;
    }
    uv_close((uv_handle_t *)timer, NULL);
    if (local->pool)
        pool_stop(local->pool);
}

static bool follow(struct local *local, GError **error)
{
    int status = uv_loop_init(&local->loop);
    if (status != 0)
        return error_system(error, "cannot start a loop: %s", uv_strerror(status));
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
        uv_signal_init(&local->loop, &local->signals[i]);
        local->signals[i].data = local;
        /* nohup has us ignore SIGHUP, and a shell a background job's SIGINT. */
        struct sigaction inherited;
        sigaction(stop_signals[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN)
            uv_signal_start(&local->signals[i], on_signal, stop_signals[i]);
        uv_unref((uv_handle_t *)&local->signals[i]);
    }
    uv_timer_init(&local->loop, &local->watch);
    local->watch.data = local;
    uv_timer_start(&local->watch, on_watch, 0, WATCH_INTERVAL_MS);
    uv_run(&local->loop, UV_RUN_DEFAULT);

    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
        uv_close((uv_handle_t *)&local->signals[i], NULL);
    uv_run(&local->loop, UV_RUN_DEFAULT);
    uv_loop_close(&local->loop);
    pool_free(local->pool);
    if (local->failure)
        g_propagate_error(error, local->failure);
    return !local->failure;
}

bool local_run(const struct local_config *config, struct plan *plan, int64_t *id, GError **error)
{
    struct local local = {.config = config};
    bool ended =
        scratch_init(&local.scratch, config->state_folder, error) && check_hosts(plan, error) &&
        start_coordinator(&local, error) &&
        ledger_submit(local.coordinator.ledger, g_steal_pointer(&plan), &local.id, error) &&
        follow(&local, error);
    coordinator_stop(&local.coordinator);
    scratch_fini(&local.scratch);
    plan_free(plan);
    *id = local.id;
    return ended;
}
