#include "protocol/blobs/blobs.h"

#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "base/files.h"
#include "base/frame.h"

#define CHUNK_BYTES (256 * 1024)

/* A file under a temporary name, which no digest has. */
struct draft {
    char *path;
    int fd;
};

struct blob_receiver {
    crypto_generichash_state hash;
    struct draft draft;
    char *path;
    struct digest digest;
    ZSTD_DCtx *decoder; /* NULL if it is sent plain */
    bool keeps_decoded;
    bool inside_frame;
    uint64_t received_bytes;
    uint64_t plain_bytes;
};

static char *blob_path(const char *folder, const struct digest *digest, enum blob_encoding encoding)
{
    return g_strconcat(folder, "/", digest->hex, encoding == BLOB_ZSTD ? ".zst" : "", NULL);
}

static bool draft_open(struct draft *draft, const char *folder, GError **error)
{
    draft->path = g_build_filename(folder, "draft-XXXXXX", NULL);
    draft->fd = g_mkstemp_full(draft->path, O_WRONLY | O_CLOEXEC, 0555);
    return draft->fd >= 0 || error_errno(error, "cannot write in %s", folder);
}

static bool draft_write(struct draft *draft, struct text text, GError **error)
{
    return files_write_all(draft->fd, text) || error_errno(error, "cannot write %s", draft->path);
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

static bool draft_commit(struct draft *draft, const char *path, bool durable, GError **error)
{
    if (durable && fdatasync(draft->fd) != 0)
        return error_errno(error, "cannot write %s", path);
    /* Closed first: a program cannot be started while it is open for writing. */
    int closed = close(draft->fd);
    draft->fd = -1;
    if (closed != 0 || rename(draft->path, path) != 0 || (durable && !sync_folder_of(path)))
        return error_errno(error, "cannot write %s", path);
    g_clear_pointer(&draft->path, g_free);
    return true;
}

static void draft_fini(struct draft *draft)
{
    if (draft->fd >= 0)
        close(draft->fd);
    if (draft->path)
        unlink(draft->path);
    g_free(draft->path);
}

bool blobs_put(const char *folder, struct text content, enum blob_encoding encoding,
               struct digest *digest, GError **error)
{
    if (content.length > BLOB_MAX_BYTES)
        return error_input(error, "it is larger than the limit of %d GiB",
                           (int)(BLOB_MAX_BYTES >> 30));
    *digest = digest_of(content);
    if (blobs_touch(folder, digest))
        return true;

    g_autoptr(GString) compressed = g_string_new(NULL);
    if (encoding == BLOB_ZSTD) {
        frame_append(compressed, content);
        content = (struct text){compressed->str, compressed->len};
    }
    g_autofree char *path = blob_path(folder, digest, encoding);
    struct draft draft;
    bool stored = draft_open(&draft, folder, error) && draft_write(&draft, content, error) &&
                  draft_commit(&draft, path, true, error);
    draft_fini(&draft);
    return stored;
}

bool blobs_put_file(const char *folder, const char *path, enum blob_encoding encoding,
                    struct digest *digest, GError **error)
{
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    if (!file)
        return error_blame_input(error);
    if (blobs_put(folder, content, encoding, digest, error))
        return true;
    g_prefix_error(error, "cannot store %s: ", path);
    return false;
}

char *blobs_find(const char *folder, const struct digest *digest, enum blob_encoding *encoding)
{
    for (enum blob_encoding tried = BLOB_PLAIN; tried <= BLOB_ZSTD; tried++) {
        g_autofree char *path = blob_path(folder, digest, tried);
        if (access(path, F_OK) != 0)
            continue;
        if (encoding)
            *encoding = tried;
        return g_steal_pointer(&path);
    }
    return NULL;
}

bool blobs_touch(const char *folder, const struct digest *digest)
{
    g_autofree char *path = blobs_find(folder, digest, NULL);
    return path && utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

GBytes *blobs_read(const char *folder, const struct digest *digest, GError **error)
{
    enum blob_encoding encoding;
    g_autofree char *path = blobs_find(folder, digest, &encoding);
    if (!path) {
        error_system(error, "the file %s is not in %s", digest->hex, folder);
        return NULL;
    }
    struct text stored;
    g_autoptr(GMappedFile) file = files_map(path, &stored, error);
    if (!file)
        return NULL;
    if (encoding == BLOB_PLAIN)
        return g_mapped_file_get_bytes(file);
    return frame_read(&stored, BLOB_MAX_BYTES, error);
}

struct blob_receiver *blob_receiver_new(const char *folder, const struct digest *digest,
                                        enum blob_encoding sent, enum blob_encoding kept,
                                        GError **error)
{
    /* libsodium wants its state aligned more strictly than malloc's. */
    struct blob_receiver *receiver =
        g_aligned_alloc0(1, sizeof *receiver, _Alignof(struct blob_receiver));
    crypto_generichash_init(&receiver->hash, NULL, 0, DIGEST_BYTES);
    receiver->path = blob_path(folder, digest, kept);
    receiver->digest = *digest;
    receiver->decoder = sent == BLOB_ZSTD ? ZSTD_createDCtx() : NULL;
    receiver->keeps_decoded = kept != sent;
    if (!draft_open(&receiver->draft, folder, error))
        g_clear_pointer(&receiver, blob_receiver_free);
    return receiver;
}

static bool take_plain(struct blob_receiver *receiver, struct text plain, GError **error)
{
    receiver->plain_bytes += plain.length;
    if (MAX(receiver->plain_bytes, receiver->received_bytes) > BLOB_MAX_BYTES)
        return error_input(error, "the file %s is larger than the limit of %d GiB",
                           receiver->digest.hex, (int)(BLOB_MAX_BYTES >> 30));
    crypto_generichash_update(&receiver->hash, (const unsigned char *)plain.data, plain.length);
    return !receiver->keeps_decoded || draft_write(&receiver->draft, plain, error);
}

static bool take_compressed(struct blob_receiver *receiver, struct text chunk, GError **error)
{
    g_autofree char *plain = g_malloc(CHUNK_BYTES);
    ZSTD_inBuffer in = {chunk.data, chunk.length, 0};
    bool may_hold_output = false;
    while (in.pos < in.size || may_hold_output) {
        ZSTD_outBuffer out = {plain, CHUNK_BYTES, 0};
        size_t wanted = ZSTD_decompressStream(receiver->decoder, &out, &in);
        if (ZSTD_isError(wanted))
            return error_input(error, "the file %s is not valid zstd: %s", receiver->digest.hex,
                               ZSTD_getErrorName(wanted));
        if (!take_plain(receiver, (struct text){plain, out.pos}, error))
            return false;
        receiver->inside_frame = wanted != 0;
        may_hold_output = receiver->inside_frame && out.pos == out.size;
    }
    return true;
}

bool blob_receiver_write(struct blob_receiver *receiver, struct text chunk, GError **error)
{
    receiver->received_bytes += chunk.length;
    bool taken = receiver->decoder ? take_compressed(receiver, chunk, error)
                                   : take_plain(receiver, chunk, error);
    return taken && (receiver->keeps_decoded || draft_write(&receiver->draft, chunk, error));
}

bool blob_receiver_commit(struct blob_receiver *receiver, bool durable, GError **error)
{
    unsigned char bytes[DIGEST_BYTES];
    crypto_generichash_final(&receiver->hash, bytes, sizeof bytes);
    struct digest actual = digest_from_bytes(bytes);
    if (receiver->inside_frame || !digest_equal(&actual, &receiver->digest))
        return error_input(error, "the content of the file %s does not match its name",
                           receiver->digest.hex);
    return draft_commit(&receiver->draft, receiver->path, durable, error);
}

void blob_receiver_free(struct blob_receiver *receiver)
{
    if (!receiver)
        return;
    draft_fini(&receiver->draft);
    ZSTD_freeDCtx(receiver->decoder);
    g_free(receiver->path);
    g_aligned_free(receiver);
}
