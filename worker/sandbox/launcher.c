#include "worker/sandbox/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/files.h"
#include "protocol/blobs/tree.h"

#define SANDBOX_FOLDER "/job"
#define SIGNAL_STATUS_BASE 128
/* An engine does not notice a full disk; it just leaves its listings short. */
#define DISK_FULL_BELOW_BYTES (1024 * 1024)

struct tree_target {
    const struct workspace *workspace;
    const char *folder;
};

static char *path_in(const struct workspace *workspace, const char *path)
{
    return g_build_filename(workspace->folder, path, NULL);
}

/* The full path, with its folder made and no file in the way. */
static char *prepare_path(const struct workspace *workspace, const char *path, GError **error)
{
    g_autofree char *full = path_in(workspace, path);
    g_autofree char *folder = g_path_get_dirname(full);
    unlink(full);
    return files_make_folder(folder, 0700, error) ? g_steal_pointer(&full) : NULL;
}

bool launcher_add_file(const struct workspace *workspace, const struct digest *digest,
                       const char *path, GError **error)
{
    g_autofree char *full = prepare_path(workspace, path, error);
    return full && cache_link(workspace->cache, digest, full, error);
}

bool launcher_add_text(const struct workspace *workspace, struct text text, const char *path,
                       GError **error)
{
    g_autofree char *full = prepare_path(workspace, path, error);
    return full && g_file_set_contents_full(full, text.data, (gssize)text.length,
                                            G_FILE_SET_CONTENTS_NONE, 0444, error);
}

static bool add_tree_file(const char *name, const struct digest *digest, void *data, GError **error)
{
    const struct tree_target *target = data;
    g_autofree char *path = g_build_filename(target->folder, name, NULL);
    return cache_link(target->workspace->cache, digest, path, error);
}

bool launcher_add_tree(const struct workspace *workspace, const struct digest *digest,
                       const char *path, GError **error)
{
    g_autofree char *folder = path_in(workspace, path);
    files_remove_tree(folder);
    g_autoptr(GBytes) tree = job_fetch(workspace, digest, error);
    return tree && files_make_folder(folder, 0700, error) &&
           tree_read(text_of_bytes(tree), add_tree_file, &(struct tree_target){workspace, folder},
                     error);
}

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
                            LAUNCH_OUTPUT_FOLDER, SANDBOX_FOLDER "/" LAUNCH_OUTPUT_FOLDER,
                            "--remount-ro", "/", "--chdir", SANDBOX_FOLDER, "--", NULL);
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
    g_strv_builder_add_many(environment, path, "LC_ALL=C.UTF-8", "TMPDIR=" LAUNCH_OUTPUT_FOLDER,
                            "DOTNET_EnableDiagnostics=0", NULL);
    if (launch->environment)
        g_strv_builder_addv(environment, (const char **)launch->environment);
    return g_strv_builder_end(environment);
}

GBytes *launcher_read_output(const struct workspace *workspace, const char *path, GError **error)
{
    /* The engine may have left a link to a file that it could not read itself, or a FIFO. */
    g_autofree char *full = path_in(workspace, path);
    int fd = open(full, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) {
        if (errno == ENOENT || errno == ELOOP)
            return g_bytes_new(NULL, 0);
        error_errno(error, "cannot read %s", full);
        return NULL;
    }
    struct stat status;
    bool is_plain = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    g_autoptr(GMappedFile) file = is_plain ? g_mapped_file_new_from_fd(fd, FALSE, error) : NULL;
    close(fd);
    if (!is_plain)
        return g_bytes_new(NULL, 0);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

/* Tells this machine's faults from the engine's. */
static bool check_machine(const struct workspace *workspace, struct launch_result *result,
                          GError **error)
{
    struct statvfs disk;
    if (statvfs(workspace->folder, &disk) == 0 && disk.f_blocks > 0 &&
        disk.f_bavail * disk.f_frsize < DISK_FULL_BELOW_BYTES)
        return error_system(error, "the disk that holds %s is full", workspace->folder);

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

bool launcher_run(const struct workspace *workspace, const struct launch *launch,
                  struct launch_result *result, GError **error)
{
    *result = (struct launch_result){0};
    g_autofree char *output_folder = path_in(workspace, LAUNCH_OUTPUT_FOLDER);
    g_autofree char *stdin_path = path_in(workspace, "stdin");
    g_autofree char *stdout_path = path_in(workspace, "stdout");
    g_autofree char *stderr_path = path_in(workspace, "stderr");
    /* Removed rather than overwritten: an earlier launch's output may still be mapped. */
    files_remove_tree(output_folder);
    unlink(stdout_path);
    unlink(stderr_path);
    if (!files_make_folder(output_folder, 0700, error) ||
        (launch->input && !launcher_add_text(workspace, text_of(launch->input), "stdin", error)))
        return false;

    g_auto(GStrv) argv = full_command(&workspace->limits, launch);
    g_auto(GStrv) environment = scrubbed_environment(launch);
    struct process_spec spec = {
        .argv = argv,
        .environment = environment,
        .folder = workspace->folder,
        .stdin_path = launch->input ? stdin_path : NULL,
        .stdout_path = stdout_path,
        .stderr_path = stderr_path,
        .time_limit_ms = workspace->limits.time_ms,
        .silence_limit_ms = launch->silence_limit_ms,
        .cancel = workspace->cancel,
    };
    if (!process_run(&spec, &result->process, error))
        return false;
    if (workspace->limits.sandbox)
        recover_signal(&result->process);
    result->standard_output = launcher_read_output(workspace, "stdout", error);
    if (result->standard_output)
        result->standard_error = launcher_read_output(workspace, "stderr", error);
    return result->standard_error && check_machine(workspace, result, error);
}

void launch_result_fini(struct launch_result *result)
{
    g_bytes_unref(result->standard_output);
    g_bytes_unref(result->standard_error);
    *result = (struct launch_result){0};
}
