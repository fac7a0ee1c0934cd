#include "coordinator/launch/pool.h"

#include <signal.h>
#include <unistd.h>

#define RESTARTS_PER_WORKER 3
#define GRACE_MS 5000

struct pool {
    uv_loop_t *loop;
    GStrv argv;
    char *folder;
    GPtrArray *workers; /* of uv_process_t */
    uv_timer_t grace;
    unsigned restarts_left;
    bool is_stopping;
    GError *failure;
};

static void start_worker(struct pool *pool);

static void free_handle(uv_handle_t *handle)
{
    g_free(handle);
}

static void finish_if_empty(struct pool *pool)
{
    if (pool->workers->len == 0)
        uv_close((uv_handle_t *)&pool->grace, NULL);
}

static void on_worker_exit(uv_process_t *worker, int64_t status, int signal)
{
    struct pool *pool = worker->data;
    g_ptr_array_remove_fast(pool->workers, worker);
    uv_close((uv_handle_t *)worker, free_handle);
    if (pool->is_stopping) {
        finish_if_empty(pool);
    } else if (pool->restarts_left > 0) {
        pool->restarts_left--;
        start_worker(pool);
    } else if (!pool->failure) {
        error_system(&pool->failure, "the workers keep dying; the last had status %d, signal %d",
                     (int)status, signal);
    }
}

static void start_worker(struct pool *pool)
{
    uv_stdio_container_t stdio[] = {
        {.flags = UV_IGNORE},
        {.flags = UV_IGNORE},
        {.flags = UV_INHERIT_FD, .data.fd = STDERR_FILENO},
    };
    uv_process_options_t options = {
        .exit_cb = on_worker_exit,
        .file = pool->argv[0],
        .args = pool->argv,
        .cwd = pool->folder,
        .flags = UV_PROCESS_DETACHED,
        .stdio_count = G_N_ELEMENTS(stdio),
        .stdio = stdio,
    };
    uv_process_t *worker = g_new0(uv_process_t, 1);
    worker->data = pool;
    int status = uv_spawn(pool->loop, worker, &options);
    if (status == 0) {
        g_ptr_array_add(pool->workers, worker);
        return;
    }
    uv_close((uv_handle_t *)worker, free_handle);
    if (!pool->failure)
        error_system(&pool->failure, "cannot start a worker through setpriv (of util-linux): %s",
                     uv_strerror(status));
}

struct pool *pool_start(uv_loop_t *loop, unsigned count, const char *const *arguments,
                        const char *folder)
{
    struct pool *pool = g_new0(struct pool, 1);
    pool->loop = loop;
    pool->folder = g_strdup(folder);
    pool->workers = g_ptr_array_new();
    pool->restarts_left = count * RESTARTS_PER_WORKER;
    uv_timer_init(loop, &pool->grace);
    pool->grace.data = pool;

    g_autofree char *program = g_file_read_link("/proc/self/exe", &pool->failure);
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, "setpriv", "--pdeathsig", "KILL", "--", program, NULL);
    g_strv_builder_addv(argv, (const char **)arguments);
    pool->argv = g_strv_builder_end(argv);
    for (unsigned i = 0; i < count && !pool->failure; i++)
        start_worker(pool);
    return pool;
}

bool pool_check(const struct pool *pool, GError **error)
{
    if (pool->failure)
        g_propagate_error(error, g_error_copy(pool->failure));
    return !pool->failure;
}

static void signal_workers(const struct pool *pool, int signal)
{
    for (unsigned i = 0; i < pool->workers->len; i++)
        uv_process_kill(pool->workers->pdata[i], signal);
}

static void on_grace_over(uv_timer_t *timer)
{
    signal_workers(timer->data, SIGKILL);
}

void pool_stop(struct pool *pool)
{
    pool->is_stopping = true;
    signal_workers(pool, SIGTERM);
    uv_timer_start(&pool->grace, on_grace_over, GRACE_MS, 0);
    finish_if_empty(pool);
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    g_ptr_array_unref(pool->workers);
    g_strfreev(pool->argv);
    g_free(pool->folder);
    g_clear_error(&pool->failure);
    g_free(pool);
}
