#include "cli/doctor/checks.h"

#include <sys/statvfs.h>

#include "base/files.h"
#include "coordinator/store/state.h"
#include "worker/sandbox/launcher.h"

#define FREE_MIN_BYTES (1000 * 1000 * 1000)
#define TRIAL_TIME_MS 30000
#define SDK_VERSION_MIN 8

static char *find_programs(const char *const *names, GError **error)
{
    g_autoptr(GString) found = g_string_new(NULL);
    for (; *names; names++) {
        g_autofree char *path = g_find_program_in_path(*names);
        if (!path) {
            error_system(error, "%s is not on PATH", *names);
            return NULL;
        }
        g_string_append_printf(found, "%s%s", found->len ? ", " : "", path);
    }
    return g_strdup(found->str);
}

static bool try_launch(bool sandbox, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("jitfarm-XXXXXX", error);
    return folder &&
           launcher_try(
               folder, (struct engine_limits){.time_ms = TRIAL_TIME_MS, .sandbox = sandbox}, error);
}

static char *check_launching(const char *state_folder G_GNUC_UNUSED, GError **error)
{
    g_autofree char *found = find_programs((const char *[]){"setpriv", "prlimit", NULL}, error);
    return found && try_launch(false, error) ? g_steal_pointer(&found) : NULL;
}

static char *check_sandbox(const char *state_folder G_GNUC_UNUSED, GError **error)
{
    g_autofree char *found = find_programs((const char *[]){"bwrap", NULL}, error);
    return found && try_launch(true, error) ? g_steal_pointer(&found) : NULL;
}

static bool try_writing(const char *folder, GError **error)
{
    g_autofree char *trial = g_build_filename(folder, "doctor-XXXXXX", NULL);
    if (!g_mkdtemp(trial))
        return error_errno(error, "cannot write in %s", folder);
    files_remove_tree(trial);
    return true;
}

static char *check_temporary(const char *state_folder G_GNUC_UNUSED, GError **error)
{
    return try_writing(g_get_tmp_dir(), error) ? g_strdup(g_get_tmp_dir()) : NULL;
}

static char *check_state(const char *folder, GError **error)
{
    if (!files_make_folder(folder, 0777, error) || !try_writing(folder, error) ||
        !state_check_local(folder, error))
        return NULL;
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0) {
        error_errno(error, "cannot measure %s", folder);
        return NULL;
    }
    g_autofree char *room = g_format_size(disk.f_bavail * disk.f_frsize);
    if (disk.f_flag & ST_NOEXEC)
        error_system(error, "%s is mounted noexec, and engines run from there", folder);
    else if (disk.f_bavail * disk.f_frsize < FREE_MIN_BYTES)
        error_system(error, "%s has only %s free", folder, room);
    else
        return g_strdup_printf("%s, with %s free", folder, room);
    return NULL;
}

/* Each line of the list starts with a version. */
static char *check_sdk(const char *state_folder G_GNUC_UNUSED, GError **error)
{
    g_autofree char *list =
        process_capture((const char *[]){"dotnet", "--list-sdks", NULL}, NULL, error);
    if (!list)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    guint64 newest = 0;
    for (GStrv line = lines; *line; line++)
        newest = MAX(newest, g_ascii_strtoull(*line, NULL, 10));
    if (newest >= SDK_VERSION_MIN)
        return g_strdup_printf("it can obtain releases up to dotnet:%" G_GUINT64_FORMAT, newest);
    error_system(error, "dotnet has no SDK of version %d or later", SDK_VERSION_MIN);
    return NULL;
}

static char *check_git(const char *state_folder G_GNUC_UNUSED, GError **error)
{
    return find_programs((const char *[]){"git", NULL}, error);
}

static char *check_slurm(const char *state_folder G_GNUC_UNUSED, GError **error)
{
    return find_programs((const char *[]){"sbatch", "squeue", "scancel", NULL}, error);
}

const struct check doctor_checks[] = {
    {"state folder", NULL,
     "Name a local folder with a few GB free in --state or $JITFARM_STATE; 'jitfarm gc' makes "
     "room.",
     check_state},
    {"temporary folder", NULL, "Set TMPDIR to a folder that you can write in.", check_temporary},
    {"starting engines", NULL, "Install util-linux 2.33 or later: sudo apt install util-linux",
     check_launching},
    {"sandbox", "'jitfarm worker', unless it has --no-sandbox",
     "Install bubblewrap (sudo apt install bubblewrap), and let it make user namespaces:\n"
     "see \"The sandbox\" in the manual's deploy.md.",
     check_sandbox},
    {".NET SDK", "dotnet:N as a side or a collection",
     "Install the SDK from https://dotnet.microsoft.com/download", check_sdk},
    {"git", "finding a checkout's baseline JIT", "Install git: sudo apt install git", check_git},
    {"Slurm", "--on slurm",
     "Use a login node of your cluster, or join one: sudo apt install slurm-client", check_slurm},
    {0},
};
