#include "cli/superpmi/downloads/unzip.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"

#define BLOCK_BYTES (1024 * 1024)

static bool damaged(struct archive *archive, GError **error)
{
    const char *why = archive_error_string(archive);
    return error_input(error, "the archive is damaged: %s", why ? why : "it holds no file");
}

static bool copy_first_file(struct archive *archive, int fd, GError **error)
{
    struct archive_entry *entry;
    do {
        if (archive_read_next_header(archive, &entry) != ARCHIVE_OK)
            return damaged(archive, error);
    } while (archive_entry_filetype(entry) != AE_IFREG);

    g_autofree char *block = g_malloc(BLOCK_BYTES);
    la_ssize_t length;
    while ((length = archive_read_data(archive, block, BLOCK_BYTES)) > 0)
        if (!files_write_all(fd, (struct text){block, (size_t)length}))
            return error_errno(error, "cannot unpack it");
    return length == 0 || damaged(archive, error);
}

bool unzip_single(const char *archive_path, const char *path, GError **error)
{
    g_autofree char *draft = g_strconcat(path, ".unpacking", NULL);
    int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        return error_errno(error, "cannot write %s", draft);
    struct archive *archive = archive_read_new();
    archive_read_support_format_zip(archive);
    bool done = archive_read_open_filename(archive, archive_path, BLOCK_BYTES) == ARCHIVE_OK
                    ? copy_first_file(archive, fd, error)
                    : damaged(archive, error);
    archive_read_free(archive);
    if ((close(fd) != 0 || (done && rename(draft, path) != 0)) && done)
        done = error_errno(error, "cannot write %s", path);
    unlink(draft);
    return done;
}
