#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define OPEN_FOLDERS_MAX 16

bool files_make_folder(const char *path, int mode, GError **error)
{
    return g_mkdir_with_parents(path, mode) == 0 ||
           error_errno(error, "cannot make the folder %s", path);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED)
{
    (void)remove(path);
    return 0;
}

void files_remove_tree(const char *path)
{
    (void)nftw(path, remove_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);
}

void files_discard(const char *path)
{
    (void)unlink(path);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GStrv files_list(const char *folder, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    if (!dir)
        return NULL;
    GPtrArray *names = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(dir));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

GMappedFile *files_map(const char *path, struct text *text, GError **error)
{
    GMappedFile *file = g_mapped_file_new(path, FALSE, error);
    if (file) {
        size_t length = g_mapped_file_get_length(file);
        *text = (struct text){length ? g_mapped_file_get_contents(file) : "", length};
    }
    return file;
}

bool files_write_all(int fd, struct text text)
{
    while (text.length > 0) {
        ssize_t written = write(fd, text.data, text.length);
        if (written < 0 && errno != EINTR)
            return false;
        text = text_after(text, (size_t)MAX(written, 0));
    }
    return true;
}

bool files_write(const char *path, struct text text, GError **error)
{
    return g_file_set_contents(path, text.data, (gssize)text.length, error);
}

int files_lock(const char *path, bool wait, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | (files_is_folder(path) ? 0 : O_CREAT), 0666);
    if (fd >= 0 && flock(fd, LOCK_EX | (wait ? 0 : LOCK_NB)) == 0)
        return fd;
    error_errno(error, "cannot lock %s", path);
    if (fd >= 0)
        close(fd);
    return -1;
}
