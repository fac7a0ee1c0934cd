#include "protocol/blobs/folder.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/draft.h"
#include "base/files.h"

#define ZSTD_SUFFIX ".zst"

struct folder {
    struct blob_backend backend;
    char *path;
};

static const char *path_of_folder(const struct blob_backend *backend)
{
    return ((const struct folder *)backend)->path;
}

static char *path_of(struct blob_backend *backend, const struct digest *digest,
                     enum blob_encoding encoding)
{
    return g_strconcat(path_of_folder(backend), "/", digest->hex,
                       encoding == BLOB_ZSTD ? ZSTD_SUFFIX : "", NULL);
}

static bool find(struct blob_backend *backend, const struct digest *digest, struct blob_info *info,
                 GError **error)
{
    *info = (struct blob_info){0};
    for (enum blob_encoding encoding = BLOB_PLAIN; encoding <= BLOB_ZSTD; encoding++) {
        g_autofree char *path = path_of(backend, digest, encoding);
        struct stat file;
        if (stat(path, &file) == 0) {
            *info = (struct blob_info){.exists = true, .encoding = encoding, .bytes = file.st_size};
            /* Unlike the modification time, the change time cannot be set back. */
            g_snprintf(info->version, sizeof info->version, "%ju %jd %jd.%ld",
                       (uintmax_t)file.st_ino, (intmax_t)file.st_size,
                       (intmax_t)file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
            return true;
        }
        if (errno != ENOENT)
            return error_errno(error, "cannot read %s", path);
    }
    return true;
}

static GBytes *load(struct blob_backend *backend, const struct digest *digest,
                    enum blob_encoding encoding, GError **error)
{
    g_autofree char *path = path_of(backend, digest, encoding);
    struct text stored;
    g_autoptr(GMappedFile) file = files_map(path, &stored, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

static void end_write(void *draft)
{
    draft_fini(draft);
    g_free(draft);
}

static void *begin_write(struct blob_backend *backend, const struct digest *digest,
                         enum blob_encoding encoding, GError **error)
{
    g_autofree char *path = path_of(backend, digest, encoding);
    struct draft *draft = g_new(struct draft, 1);
    if (!draft_open(draft, path, 0555, error))
        g_clear_pointer(&draft, end_write);
    return draft;
}

static bool write_chunk(void *draft, struct text chunk, GError **error)
{
    return draft_write(draft, chunk, error);
}

static bool commit_write(void *draft, bool durable, GError **error)
{
    return draft_commit(draft, durable, error);
}

static bool remove_blob(struct blob_backend *backend, const struct digest *digest,
                        enum blob_encoding encoding, GError **error)
{
    g_autofree char *path = path_of(backend, digest, encoding);
    return files_remove(path, error);
}

static bool parse_name(const char *name, struct digest *digest)
{
    size_t suffix = g_str_has_suffix(name, ZSTD_SUFFIX) ? strlen(ZSTD_SUFFIX) : 0;
    g_autofree char *hex = g_strndup(name, strlen(name) - suffix);
    return digest_parse(hex, digest);
}

static bool list(struct blob_backend *backend, blob_fn on_blob, void *data, GError **error)
{
    g_auto(GStrv) names = files_list(path_of_folder(backend), error);
    for (GStrv name = names; name && *name; name++) {
        struct digest digest;
        if (parse_name(*name, &digest) && !on_blob(&digest, data, error))
            return false;
    }
    return names != NULL;
}

static bool remove_unfinished(struct blob_backend *backend, int64_t before_unix_ms, uint64_t *bytes,
                              GError **error)
{
    g_auto(GStrv) names = files_list(path_of_folder(backend), error);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(path_of_folder(backend), *name, NULL);
        struct stat file;
        if (!g_str_has_prefix(*name, DRAFT_PREFIX) || lstat(path, &file) != 0 ||
            file.st_mtim.tv_sec * 1000 + file.st_mtim.tv_nsec / 1000000 >= before_unix_ms)
            continue;
        if (!files_remove(path, error))
            return false;
        *bytes += file.st_size;
    }
    return names != NULL;
}

static void destroy(struct blob_backend *backend)
{
    g_free(((struct folder *)backend)->path);
    g_free(backend);
}

struct blob_backend *blob_folder_new(const char *folder)
{
    struct folder *backend = g_new(struct folder, 1);
    *backend = (struct folder){
        .backend = {.find = find,
                    .load = load,
                    .describe = path_of,
                    .begin_write = begin_write,
                    .write = write_chunk,
                    .commit_write = commit_write,
                    .end_write = end_write,
                    .remove = remove_blob,
                    .list = list,
                    .remove_unfinished = remove_unfinished,
                    .destroy = destroy},
        .path = g_strdup(folder),
    };
    return &backend->backend;
}
