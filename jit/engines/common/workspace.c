#include "jit/engines/common/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

void launch_result_fini(struct launch_result *result)
{
    g_bytes_unref(result->standard_output);
    g_bytes_unref(result->standard_error);
    g_bytes_unref(result->extra_output);
    *result = (struct launch_result){0};
}

char *workspace_prepare_path(const struct engine_workspace *workspace, const char *path,
                             GError **error)
{
    g_autofree char *full = g_build_filename(workspace->folder, path, NULL);
    g_autofree char *folder = g_path_get_dirname(full);
    return files_make_folder(folder, 0700, error) && files_remove(full, error)
               ? g_steal_pointer(&full)
               : NULL;
}

bool workspace_add_text(const struct engine_workspace *workspace, struct text text,
                        const char *path, GError **error)
{
    g_autofree char *full = workspace_prepare_path(workspace, path, error);
    return full && g_file_set_contents_full(full, text.data, (gssize)text.length,
                                            G_FILE_SET_CONTENTS_NONE, 0444, error);
}

static GBytes *map_if_plain(int fd, const char *path, GError **error)
{
    struct stat status;
    if (fstat(fd, &status) != 0) {
        error_errno(error, "cannot read %s", path);
        return NULL;
    }
    if (!S_ISREG(status.st_mode))
        return g_bytes_new(NULL, 0);
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

GBytes *workspace_read_output(const struct engine_workspace *workspace, const char *path,
                              GError **error)
{
    /* The engine may have left a link to a file that it could not read itself, or a FIFO. */
    g_autofree char *full = g_build_filename(workspace->folder, path, NULL);
    int fd = open(full, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 && (errno == ENOENT || errno == ELOOP))
        return g_bytes_new(NULL, 0);
    if (fd < 0) {
        error_errno(error, "cannot read %s", full);
        return NULL;
    }
    GBytes *output = map_if_plain(fd, full, error);
    close(fd);
    return output;
}
