#include "base/draft.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"

static bool cannot_write(const struct draft *draft, GError **error)
{
    return error_errno(error, "cannot write %s", draft->path);
}

bool draft_open(struct draft *draft, const char *path, int mode, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *temporary = g_build_filename(folder, DRAFT_PREFIX "XXXXXX", NULL);
    *draft = (struct draft){.path = g_strdup(path)};
    draft->fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, mode);
    if (draft->fd < 0)
        return cannot_write(draft, error);
    draft->temporary_path = g_steal_pointer(&temporary);
    return true;
}

bool draft_open_output(struct draft *draft, const char *path, GError **error)
{
    bool is_special = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
                      (g_file_test(path, G_FILE_TEST_EXISTS) && !files_is_plain(path));
    if (!is_special)
        return draft_open(draft, path, 0666, error);
    *draft = (struct draft){.path = g_strdup(path)};
    draft->fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return draft->fd >= 0 || cannot_write(draft, error);
}

bool draft_resume(struct draft *draft, const char *path, const char *temporary_path, GError **error)
{
    *draft = (struct draft){.path = g_strdup(path), .temporary_path = g_strdup(temporary_path)};
    draft->fd = open(temporary_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    return draft->fd >= 0 || cannot_write(draft, error);
}

bool draft_write(struct draft *draft, struct text text, GError **error)
{
    return files_write_all(draft->fd, text) || cannot_write(draft, error);
}

static bool sync_folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool synced = fsync(fd) == 0;
    close(fd);
    return synced;
}

bool draft_commit(struct draft *draft, bool durable, GError **error)
{
    if (durable && fdatasync(draft->fd) != 0)
        return cannot_write(draft, error);
    /* Closed first: a program cannot be started while it is open for writing. */
    int closed = close(draft->fd);
    draft->fd = -1;
    if (closed != 0 || (draft->temporary_path && rename(draft->temporary_path, draft->path) != 0))
        return cannot_write(draft, error);
    g_clear_pointer(&draft->temporary_path, g_free);
    return !durable || sync_folder_of(draft->path) || cannot_write(draft, error);
}

void draft_keep(struct draft *draft)
{
    g_clear_pointer(&draft->temporary_path, g_free);
}

void draft_fini(struct draft *draft)
{
    if (draft->path && draft->fd >= 0)
        close(draft->fd);
    if (draft->temporary_path)
        files_discard(draft->temporary_path);
    g_free(draft->temporary_path);
    g_free(draft->path);
    *draft = (struct draft){0};
}
