#include "base/process.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "base/files.h"

#define WATCH_INTERVAL_MS 50
#define QUOTED_OUTPUT_MAX_BYTES 2000
#define STREAM_COUNT (PROCESS_EXTRA_FILENO + 1)

struct child {
    const struct process_spec *spec;
    struct process_result *result;
    uv_process_t process;
    uv_timer_t watch;
    int streams[STREAM_COUNT]; /* -1 for one that it does not have */
    uint64_t started_ms;
    uint64_t last_output_ms;
    off_t output_bytes;
    bool has_overflowed;
};

static bool is_cancelled(const struct process_spec *spec)
{
    return spec->cancel && atomic_load(spec->cancel);
}

static bool is_past(uint64_t limit_ms, uint64_t since_ms, uint64_t now_ms)
{
    return limit_ms > 0 && now_ms - since_ms >= limit_ms;
}

static off_t written_bytes(const struct child *child, int stream)
{
    struct stat output;
    int fd = child->streams[stream];
    return fd >= 0 && fstat(fd, &output) == 0 ? output.st_size : 0;
}

static bool is_too_long(const struct child *child, int stream)
{
    return child->spec->output_limit_bytes > 0 &&
           (uint64_t)written_bytes(child, stream) > child->spec->output_limit_bytes;
}

static void on_watch(uv_timer_t *timer)
{
    struct child *child = timer->data;
    uint64_t now_ms = uv_now(timer->loop);
    off_t bytes = written_bytes(child, STDOUT_FILENO) + written_bytes(child, PROCESS_EXTRA_FILENO);
    if (bytes != child->output_bytes) {
        child->output_bytes = bytes;
        child->last_output_ms = now_ms;
    }
    if (is_past(child->spec->time_limit_ms, child->started_ms, now_ms) ||
        is_past(child->spec->silence_limit_ms, child->last_output_ms, now_ms))
        child->result->timed_out = true;
    for (int i = STDOUT_FILENO; i < STREAM_COUNT; i++)
        child->has_overflowed |= is_too_long(child, i);
    if (child->result->timed_out || child->has_overflowed || is_cancelled(child->spec))
        kill(-child->process.pid, SIGKILL);
}

static void on_child_exit(uv_process_t *process, int64_t exit_status, int signal)
{
    struct child *child = process->data;
    kill(-process->pid, SIGKILL);
    child->result->exit_status = (int)exit_status;
    child->result->signal = child->has_overflowed ? SIGXFSZ : signal;
    child->result->elapsed_ms = uv_now(process->loop) - child->started_ms;
    uv_close((uv_handle_t *)process, NULL);
    uv_close((uv_handle_t *)&child->watch, NULL);
}

static int count_streams(const struct process_spec *spec)
{
    return spec->extra_path ? STREAM_COUNT : STREAM_COUNT - 1;
}

static bool open_streams(const struct process_spec *spec, int *streams, GError **error)
{
    const char *paths[] = {spec->stdin_path, spec->stdout_path, spec->stderr_path,
                           spec->extra_path};
    for (int i = 0; i < count_streams(spec); i++) {
        const char *path = paths[i] ? paths[i] : "/dev/null";
        int flags = i == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
        streams[i] = open(path, flags | O_CLOEXEC, 0666);
        if (streams[i] < 0)
            return error_errno(error, "cannot open %s", path);
    }
    return true;
}

static int spawn_and_wait(struct child *child)
{
    /* libuv runs nothing between fork and exec, so setpriv asks for the parent-death signal. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "setpriv", "--pdeathsig", "KILL", "--", NULL);
    g_strv_builder_addv(builder, (const char **)child->spec->argv);
    g_auto(GStrv) argv = g_strv_builder_end(builder);

    uv_stdio_container_t stdio[STREAM_COUNT];
    for (int i = 0; i < STREAM_COUNT; i++)
        stdio[i] = (uv_stdio_container_t){.flags = UV_INHERIT_FD, .data.fd = child->streams[i]};
    uv_process_options_t options = {
        .exit_cb = on_child_exit,
        .file = argv[0],
        .args = argv,
        .env = child->spec->environment,
        .cwd = child->spec->folder,
        .flags = UV_PROCESS_DETACHED,
        .stdio_count = count_streams(child->spec),
        .stdio = stdio,
    };

    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status != 0)
        return status;
    child->process.data = child->watch.data = child;
    child->started_ms = child->last_output_ms = uv_now(&loop);
    /* Until its exec, another thread's child holds every file that was open at its fork. A program
     * that had just been written would then be "busy", and could not start. */
    static GMutex spawning;
    g_mutex_lock(&spawning);
    status = uv_spawn(&loop, &child->process, &options);
    g_mutex_unlock(&spawning);
    if (status == 0) {
        uv_timer_init(&loop, &child->watch);
        uv_timer_start(&child->watch, on_watch, WATCH_INTERVAL_MS, WATCH_INTERVAL_MS);
    } else {
        uv_close((uv_handle_t *)&child->process, NULL);
    }
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return status;
}

bool process_run(const struct process_spec *spec, struct process_result *result, GError **error)
{
    *result = (struct process_result){0};
    struct child child = {.spec = spec, .result = result, .streams = {-1, -1, -1, -1}};
    bool opened = open_streams(spec, child.streams, error);
    int status = opened ? spawn_and_wait(&child) : 0;
    for (int i = 0; i < STREAM_COUNT; i++)
        if (child.streams[i] >= 0)
            close(child.streams[i]);

    if (status != 0)
        return error_system(error, "cannot start %s through setpriv (of util-linux): %s",
                            spec->argv[0], uv_strerror(status));
    return opened && (!is_cancelled(spec) || error_system(error, "cancelled"));
}

bool process_was_stopped(const struct process_result *result)
{
    return result->timed_out || result->signal == SIGKILL || result->signal == SIGTERM ||
           result->signal == SIGXFSZ;
}

char *process_describe_end(const struct process_result *result)
{
    if (result->timed_out)
        return g_strdup("ran past its time limit");
    if (result->signal == 0)
        return g_strdup_printf("exited with status %d", result->exit_status);
    const char *name = sigabbrev_np(result->signal);
    return name ? g_strdup_printf("was killed by SIG%s", name)
                : g_strdup_printf("was killed by signal %d", result->signal);
}

static bool capture_in(const char *scratch, struct process_spec *spec, char **output,
                       GError **error)
{
    g_autofree char *stdout_path = g_build_filename(scratch, "stdout", NULL);
    g_autofree char *stderr_path = g_build_filename(scratch, "stderr", NULL);
    spec->stdout_path = stdout_path;
    spec->stderr_path = stderr_path;

    struct process_result result;
    g_autofree char *printed = NULL;
    g_autofree char *complaint = NULL;
    if (!process_run(spec, &result, error) ||
        !g_file_get_contents(stdout_path, &printed, NULL, error) ||
        !g_file_get_contents(stderr_path, &complaint, NULL, error))
        return false;
    if (process_succeeded(&result)) {
        *output = g_steal_pointer(&printed);
        return true;
    }
    g_autofree char *end = process_describe_end(&result);
    return error_system(error, "%s %s: %.*s", spec->argv[0], end, QUOTED_OUTPUT_MAX_BYTES,
                        g_strstrip(*complaint ? complaint : printed));
}

char *process_capture(const char *const *argv, const char *folder, GError **error)
{
    g_autofree char *program = g_find_program_in_path(argv[0]);
    if (!program) {
        error_input(error, "cannot find the program %s; install it or add it to PATH", argv[0]);
        return NULL;
    }
    g_autofree char *scratch = g_dir_make_tmp("jitfarm-XXXXXX", error);
    if (!scratch)
        return NULL;
    char *output = NULL;
    capture_in(scratch, &(struct process_spec){.argv = (GStrv)argv, .folder = folder}, &output,
               error);
    files_remove_tree(scratch);
    return output;
}

char *process_quote_command(const char *const *argv)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./=:,+@%";
    GString *line = g_string_new(NULL);
    for (; *argv; argv++) {
        bool is_plain = **argv && (*argv)[strspn(*argv, plain)] == '\0';
        g_autofree char *word = is_plain ? g_strdup(*argv) : g_shell_quote(*argv);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", word);
    }
    return g_string_free(line, FALSE);
}

void process_raise_file_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

unsigned process_count_cpus(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed)
                                                               : g_get_num_processors();
}
