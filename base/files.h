/* The file operations that GLib lacks. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Makes the folder and its parents. */
bool files_make_folder(const char *path, int mode, GError **error);
/* Removes as much as it can, without following links. A missing path is fine. */
void files_remove_tree(const char *path);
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

/* Takes an exclusive lock on a file (made if need be) or a folder. Closing the descriptor that it
 * returns, or dying, releases the lock. -1 if it fails, or is taken and we may not `wait`. */
int files_lock(const char *path, bool wait, GError **error);

static inline bool files_is_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static inline bool files_is_plain(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}
