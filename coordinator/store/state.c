#include "coordinator/store/state.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "coordinator/store/blob_uses.h"
#include "protocol/blobs/folder.h"

#define RESERVE_NAME "reserve"
#define RESERVE_BYTES (2 << 20)

char *state_subfolder(const char *state_folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(state_folder, name, NULL);
    if (g_mkdir_with_parents(path, 0777) == 0 && access(path, W_OK) == 0)
        return g_steal_pointer(&path);
    error_errno(error, "cannot keep state in %s; choose another folder with --state", state_folder);
    error_blame_input(error);
    return NULL;
}

struct blobs *state_open_blobs(const char *state_folder, GError **error)
{
    g_autofree char *folder = state_subfolder(state_folder, "blobs", error);
    if (!folder)
        return NULL;
    /* A farm's client needs no database, so it can work from a shared home folder. */
    return blobs_new(blob_folder_new(folder),
                     files_network_kind(state_folder) ? NULL : blob_uses_new_index(state_folder));
}

bool state_check_local(const char *state_folder, GError **error)
{
    const char *kind = files_network_kind(state_folder);
    return !kind || error_input(error,
                                "the state folder %s is on %s, where its database is not safe; "
                                "name a folder on a local disk with --state or $JITFARM_STATE, and "
                                "move this one there to keep its runs",
                                state_folder, kind);
}

bool state_make_reserve(const char *state_folder, GError **error)
{
    g_autofree char *path = g_build_filename(state_folder, RESERVE_NAME, NULL);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    int cause = fd < 0 ? errno : posix_fallocate(fd, 0, RESERVE_BYTES);
    if (fd >= 0)
        close(fd);
    errno = cause;
    return cause == 0 || error_errno(error, "cannot write %s", path);
}

bool state_release_reserve(const char *state_folder, GError **error)
{
    g_autofree char *path = g_build_filename(state_folder, RESERVE_NAME, NULL);
    return files_remove(path, error);
}
