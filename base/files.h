/* The file operations that GLib lacks. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Makes the folder and its parents. */
bool files_make_folder(const char *path, int mode, GError **error);
/* Removes as much as it can, without following links. A missing path is fine. */
void files_remove_tree(const char *path);
/* Removes a file. A missing file is not an error. */
bool files_remove(const char *path, GError **error);
/* Removes a file and ignores failure. Use it only where a leftover file does no harm. */
void files_discard(const char *path);
/* The names in a folder, in byte order. */
GStrv files_list(const char *folder, GError **error);
/* Maps a file for reading; *text is valid until the mapping is released. */
GMappedFile *files_map(const char *path, struct text *text, GError **error);
/* Writes the whole text, or sets errno and returns false. */
bool files_write_all(int fd, struct text text);
/* Replaces the file in one step, so that a reader never sees half of it. */
bool files_write(const char *path, struct text text, GError **error);

/* The absolute form of a path, which names what the system would open: ".." after a symbolic link
 * leads to the parent of the link's target. Other links stay as they are. */
char *files_absolute(const char *path);
/* The name of the network file system that holds the folder, such as "NFS"; NULL if it is local or
 * unknown. */
const char *files_network_kind(const char *folder);

/* Waits for an exclusive lock on a folder, or on a file, which is created if need be. Returns a
 * descriptor, or -1 on failure; closing it or exiting releases the lock. Only a lock on a file
 * holds across machines. */
int files_lock(const char *path, GError **error);
/* The same without waiting: *fd is -1 if someone else has the lock, or the folder is gone. */
bool files_try_lock(const char *path, int *fd, GError **error);

static inline bool files_is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static inline bool files_is_plain(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}
