#include "worker/sandbox/launcher.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/files.h"

#define SANDBOX_FOLDER "/job"
#define SIGNAL_STATUS_BASE 128
/* An engine does not notice a full disk; it just leaves its listings short. */
#define DISK_FULL_BELOW_BYTES (1024 * 1024)
/* For each of the streams, which are kept in memory. */
#define STREAM_MAX_BYTES ((uint64_t)1 << 30)

static void add_limit(GStrvBuilder *argv, const char *flag, uint64_t bytes)
{
    g_autofree char *word = g_strdup_printf("%s=%" G_GUINT64_FORMAT, flag, bytes);
    if (bytes > 0)
        g_strv_builder_add(argv, word);
}

/* It sees the system's programs and libraries, in/ and out/: no home, no /etc, no network. */
static void add_sandbox(GStrvBuilder *argv)
{
    static const char *const system_paths[] = {"/usr", "/bin",   "/sbin",
                                               "/lib", "/lib64", "/etc/ld.so.cache"};
    g_strv_builder_add_many(argv, "bwrap", "--unshare-all", "--die-with-parent", "--cap-drop",
                            "ALL", "--proc", "/proc", "--dev", "/dev", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(system_paths); i++)
        g_strv_builder_add_many(argv, "--ro-bind-try", system_paths[i], system_paths[i], NULL);
    g_strv_builder_add_many(argv, "--ro-bind", "in", SANDBOX_FOLDER "/in", "--bind",
                            WORKSPACE_OUTPUT, SANDBOX_FOLDER "/" WORKSPACE_OUTPUT, "--remount-ro",
                            "/", "--chdir", SANDBOX_FOLDER, "--", NULL);
}

static GStrv full_command(const struct engine_limits *limits, const struct launch *launch)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    /* --data and not --as: a .NET engine reserves 256 GB of addresses that it never uses. */
    g_strv_builder_add_many(argv, "prlimit", "--core=0", NULL);
    add_limit(argv, "--data", limits->memory_bytes);
    add_limit(argv, "--fsize", limits->output_bytes);
    g_strv_builder_add(argv, "--");
    if (limits->sandbox)
        add_sandbox(argv);
    g_strv_builder_addv(argv, (const char **)launch->argv);
    return g_strv_builder_end(argv);
}

/* A DOTNET_ variable of the user's would change the code without changing the cache key. */
static GStrv scrubbed_environment(const struct launch *launch)
{
    const char *search_path = g_getenv("PATH");
    g_autofree char *path = g_strconcat("PATH=", search_path ? search_path : "/usr/bin:/bin", NULL);
    g_autoptr(GStrvBuilder) environment = g_strv_builder_new();
    g_strv_builder_add_many(environment, path, "LC_ALL=C.UTF-8", "TMPDIR=" WORKSPACE_OUTPUT,
                            "DOTNET_EnableDiagnostics=0", NULL);
    if (launch->environment)
        g_strv_builder_addv(environment, (const char **)launch->environment);
    return g_strv_builder_end(environment);
}

/* Tells this machine's faults from the engine's. */
static bool check_machine(const struct workspace *workspace, struct launch_result *result,
                          GError **error)
{
    struct statvfs disk;
    if (statvfs(workspace->lent.folder, &disk) == 0 && disk.f_blocks > 0 &&
        disk.f_bavail * disk.f_frsize < DISK_FULL_BELOW_BYTES)
        return error_system(error, "the disk that holds %s is full: %s", workspace->lent.folder,
                            g_strerror(ENOSPC));

    /* Slurm ends a job by signalling all its processes, and the engine may hear before we do. */
    if (result->process.signal == SIGTERM ||
        result->process.exit_status == SIGNAL_STATUS_BASE + SIGTERM)
        return error_system(error, "the engine was stopped from outside, with SIGTERM");

    struct text complaints = text_of_bytes(result->standard_error);
    struct text line;
    if (process_succeeded(&result->process) || !text_next_line(&complaints, &line))
        return true;
    if (text_starts_with(line, "bwrap: ") || text_starts_with(line, "prlimit: ") ||
        text_starts_with(line, "setpriv: "))
        return error_system(error, "cannot start the engine: %.*s", (int)line.length, line.data);
    return true;
}

/* bubblewrap reports a signal as a shell does. */
static void recover_signal(struct process_result *process)
{
    int signal = process->exit_status - SIGNAL_STATUS_BASE;
    if (signal > 0 && signal < SIGRTMIN) {
        process->signal = signal;
        process->exit_status = 0;
    }
}

static GBytes *map_stream(int fd, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

/* 0 is no limit. */
static uint64_t shorter_limit(uint64_t one_ms, uint64_t other_ms)
{
    return one_ms && other_ms ? MIN(one_ms, other_ms) : MAX(one_ms, other_ms);
}

static bool run_into(const struct workspace *workspace, const struct launch *launch, int output,
                     int errors, int extra, struct launch_result *result, GError **error)
{
    g_autofree char *stdin_path = g_build_filename(workspace->lent.folder, "stdin", NULL);
    g_autofree char *stdout_path = g_strdup_printf("/proc/self/fd/%d", output);
    g_autofree char *stderr_path = g_strdup_printf("/proc/self/fd/%d", errors);
    g_autofree char *extra_path = g_strdup_printf("/proc/self/fd/%d", extra);
    g_auto(GStrv) argv = full_command(&workspace->limits, launch);
    g_auto(GStrv) environment = scrubbed_environment(launch);
    struct process_spec spec = {
        .argv = argv,
        .environment = environment,
        .folder = workspace->lent.folder,
        .stdin_path = launch->input ? stdin_path : NULL,
        .stdout_path = stdout_path,
        .stderr_path = stderr_path,
        .extra_path = launch->has_extra_output ? extra_path : NULL,
        .time_limit_ms = shorter_limit(workspace->limits.time_ms, launch->time_limit_ms),
        .silence_limit_ms = launch->silence_limit_ms,
        .output_limit_bytes = STREAM_MAX_BYTES,
        .cancel = workspace->cancel,
    };
    if (!process_run(&spec, &result->process, error))
        return false;
    if (workspace->limits.sandbox)
        recover_signal(&result->process);
    return (result->standard_output = map_stream(output, error)) &&
           (result->standard_error = map_stream(errors, error)) &&
           (result->extra_output = map_stream(extra, error));
}

bool launcher_run(const struct workspace *workspace, const struct launch *launch,
                  struct launch_result *result, GError **error)
{
    *result = (struct launch_result){0};
    g_autofree char *output_folder =
        g_build_filename(workspace->lent.folder, WORKSPACE_OUTPUT, NULL);
    /* What an earlier launch left must not pass for this one's. */
    files_remove_tree(output_folder);
    if (g_file_test(output_folder, G_FILE_TEST_EXISTS))
        return error_system(error, "cannot empty %s", output_folder);
    if (!files_make_folder(output_folder, 0700, error) ||
        (launch->prepare && !launch->prepare(launch, error)) ||
        (launch->input &&
         !workspace_add_text(&workspace->lent, text_of(launch->input), "stdin", error)))
        return false;

    int output = memfd_create("stdout", MFD_CLOEXEC);
    int errors = output >= 0 ? memfd_create("stderr", MFD_CLOEXEC) : -1;
    int extra = errors >= 0 ? memfd_create("extra", MFD_CLOEXEC) : -1;
    bool ran = extra >= 0 ? run_into(workspace, launch, output, errors, extra, result, error)
                          : error_errno(error, "cannot make room for the engine's output");
    if (output >= 0)
        close(output);
    if (errors >= 0)
        close(errors);
    if (extra >= 0)
        close(extra);
    return ran && check_machine(workspace, result, error);
}

bool launcher_try(const char *folder, struct engine_limits limits, GError **error)
{
    struct workspace workspace = workspace_of(folder, NULL, limits, NULL);
    struct launch launch = {.argv = (GStrv)(const char *[]){"/bin/true", NULL}};
    struct launch_result result = {0};
    bool works = workspace_add_text(&workspace.lent, text_of(""), "in/empty", error) &&
                 launcher_run(&workspace, &launch, &result, error);
    if (works && !process_succeeded(&result.process)) {
        g_autofree char *end = process_describe_end(&result.process);
        works = error_system(error, "a trial program %s", end);
    }
    launch_result_fini(&result);
    files_remove_tree(folder);
    return works;
}
