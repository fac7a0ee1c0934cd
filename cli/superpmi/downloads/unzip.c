#include "cli/superpmi/downloads/unzip.h"

#include <archive.h>
#include <archive_entry.h>

#include "base/draft.h"
#include "base/files.h"

#define BLOCK_BYTES (1024 * 1024)
#define TAG_SUFFIX ".etag"

static bool damaged(struct archive *archive, GError **error)
{
    const char *why = archive_error_string(archive);
    return error_input(error, "the archive is damaged: %s", why ? why : "it holds no file");
}

static bool copy_first_file(struct archive *archive, struct draft *draft, GError **error)
{
    struct archive_entry *entry;
    do {
        if (archive_read_next_header(archive, &entry) != ARCHIVE_OK)
            return damaged(archive, error);
    } while (archive_entry_filetype(entry) != AE_IFREG);

    g_autofree char *block = g_malloc(BLOCK_BYTES);
    la_ssize_t length;
    while ((length = archive_read_data(archive, block, BLOCK_BYTES)) > 0)
        if (!draft_write(draft, (struct text){block, (size_t)length}, error))
            return false;
    return length == 0 || damaged(archive, error);
}

bool unzip_single(const char *archive_path, const char *path, const char *tag, GError **error)
{
    g_autofree char *tag_path = g_strconcat(path, TAG_SUFFIX, NULL);
    struct archive *archive = archive_read_new();
    archive_read_support_format_zip(archive);
    struct draft draft = {0};
    /* The tag is emptied first, so that a failure leaves none that fits the wrong file. */
    bool done = (archive_read_open_filename(archive, archive_path, BLOCK_BYTES) == ARCHIVE_OK ||
                 damaged(archive, error)) &&
                draft_open(&draft, path, 0666, error) && copy_first_file(archive, &draft, error) &&
                files_write(tag_path, text_of(""), error) && draft_commit(&draft, false, error) &&
                (!tag || files_write(tag_path, text_of(tag), error));
    draft_fini(&draft);
    archive_read_free(archive);
    return done;
}

bool unzip_is_current(const char *path, const char *tag)
{
    g_autofree char *tag_path = g_strconcat(path, TAG_SUFFIX, NULL);
    g_autofree char *saved = NULL;
    if (!tag || !files_is_plain(path))
        return files_is_plain(path);
    g_autoptr(GError) failure = NULL;
    if (g_file_get_contents(tag_path, &saved, NULL, &failure))
        return g_str_equal(saved, tag);
    /* A file that superpmi.py fetched has no tag, and is trusted as superpmi.py trusts it. A tag
     * that cannot be read proves nothing, so its file is made again. */
    return g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOENT);
}
