/* The file operations that GLib lacks. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Makes the folder and its parents. */
bool files_make_folder(const char *path, int mode, GError **error);
/* Removes as much as it can, without following links. A missing path is fine. */
void files_remove_tree(const char *path);
/* A file that is gone already is fine. */
bool files_remove(const char *path, GError **error);
/* Tidies away a file. Use it only where a file that stays does no harm. */
void files_discard(const char *path);
/* The names in a folder, in byte order. */
GStrv files_list(const char *folder, GError **error);
/* Maps a file for reading; *text holds until the mapping is released. */
GMappedFile *files_map(const char *path, struct text *text, GError **error);
/* Writes all of it, or sets errno and returns false. */
bool files_write_all(int fd, struct text text);
/* Replaces the file in one step, so that a reader never sees half of it. */
bool files_write(const char *path, struct text text, GError **error);

/* The absolute form of a path, which names what the system would open: ".." after a symbolic link
 * leads to the parent of the link's target. Other links stay as they are. */
char *files_absolute(const char *path);
/* "NFS", say, if the folder is on a file system that several machines share; else NULL. */
const char *files_network_kind(const char *folder);

/* Takes an exclusive lock on a file (made if need be) or a folder. Closing the descriptor that it
 * returns, or dying, releases the lock. -1 if it fails. Only the lock on a file holds
 * across machines. */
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
