#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/vfs.h>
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

bool files_remove(const char *path, GError **error)
{
    return unlink(path) == 0 || errno == ENOENT || error_errno(error, "cannot remove %s", path);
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
    /* Not GDir, which reports a read error as the end of the folder. */
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, NULL);
    if (count < 0) {
        error_errno(error, "cannot read the folder %s", folder);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new();
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!g_str_equal(name, ".") && !g_str_equal(name, ".."))
            g_ptr_array_add(names, g_strdup(name));
        free(entries[i]);
    }
    free(entries);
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

char *files_absolute(const char *path)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *whole =
        g_build_filename(g_path_is_absolute(path) ? "/" : here, path, "/", NULL);
    const char *last_step_up = g_strrstr(whole, "/../");
    if (!last_step_up)
        return g_canonicalize_filename(whole, NULL);
    const char *rest = last_step_up + strlen("/../");
    g_autofree char *head = g_strndup(whole, (size_t)(rest - whole));
    g_autofree char *resolved = realpath(head, NULL);
    /* If the path cannot be resolved, leave it as it is: opening it will report the cause. */
    return resolved ? g_canonicalize_filename(rest + strspn(rest, "/"), resolved)
                    : g_strndup(whole, strlen(whole) - 1);
}

const char *files_network_kind(const char *folder)
{
    /* The magic numbers come from statfs(2), or from the file system's own source. */
    static const struct {
        uint32_t magic;
        const char *name;
    } kinds[] = {
        {0x6969, "NFS"},        {0x517b, "SMB"},      {0xff534d42, "SMB"},
        {0xfe534d42, "SMB"},    {0x5346414f, "AFS"},  {0x00c36400, "CephFS"},
        {0x0bd00bd0, "Lustre"}, {0x47504653, "GPFS"}, {0x19830326, "BeeGFS"},
    };
    struct statfs system;
    if (statfs(folder, &system) != 0)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if ((uint32_t)system.f_type == kinds[i].magic)
            return kinds[i].name;
    return NULL;
}

/* Sets errno if it fails. */
static int open_and_lock(const char *path, int operation)
{
    /* NFS gives an exclusive lock only on a descriptor that is open for writing. */
    int fd = open(path, O_CLOEXEC | (files_is_folder(path) ? O_RDONLY : O_RDWR | O_CREAT), 0666);
    if (fd < 0 || flock(fd, operation) == 0)
        return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

int files_lock(const char *path, GError **error)
{
    int fd = open_and_lock(path, LOCK_EX);
    if (fd < 0)
        error_errno(error, "cannot lock %s", path);
    return fd;
}

bool files_try_lock(const char *path, int *fd, GError **error)
{
    *fd = open_and_lock(path, LOCK_EX | LOCK_NB);
    return *fd >= 0 || errno == EWOULDBLOCK || errno == ENOENT ||
           error_errno(error, "cannot lock %s", path);
}
