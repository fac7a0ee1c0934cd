#include "protocol/blobs/blobs.h"

#include "base/files.h"
#include "base/frame.h"
#include "base/log.h"
#include "protocol/blobs/decoder.h"

struct blobs {
    struct blob_backend *backend;
    struct blob_index *index; /* may be NULL */
};

struct blob_receiver {
    struct blobs *blobs;
    struct digest digest;
    struct blob_decoder *decoder;
    bool keeps_decoded;
    void *write;
};

struct blobs *blobs_new(struct blob_backend *backend, struct blob_index *index)
{
    struct blobs *blobs = g_atomic_rc_box_new(struct blobs);
    *blobs = (struct blobs){backend, index};
    return blobs;
}

struct blobs *blobs_ref(struct blobs *blobs)
{
    return g_atomic_rc_box_acquire(blobs);
}

static void destroy(void *data)
{
    struct blobs *blobs = data;
    blobs->backend->destroy(blobs->backend);
    if (blobs->index)
        blobs->index->destroy(blobs->index);
}

void blobs_unref(struct blobs *blobs)
{
    if (blobs)
        g_atomic_rc_box_release_full(blobs, destroy);
}

bool blobs_find(struct blobs *blobs, const struct digest *digest, struct blob_info *info,
                GError **error)
{
    return blobs->backend->find(blobs->backend, digest, info, error);
}

static bool note_use(struct blobs *blobs, const struct digest *digest, const char *version,
                     bool *is_checked, GError **error)
{
    *is_checked = false;
    return !blobs->index ||
           blobs->index->note_use(blobs->index, digest, version, is_checked, error);
}

static bool note_checked(struct blobs *blobs, const struct digest *digest,
                         const struct blob_info *info, GError **error)
{
    return !blobs->index || blobs->index->note_checked(blobs->index, digest, info->version, error);
}

static bool matches(const struct digest *digest, enum blob_encoding encoding, GBytes *stored,
                    blob_chunk_fn on_plain, void *data)
{
    struct blob_decoder *decoder = blob_decoder_new(digest, encoding, on_plain, data);
    bool is_match = blob_decoder_feed(decoder, text_of_bytes(stored), ERROR_NOT_NEEDED) &&
                    blob_decoder_finish(decoder, ERROR_NOT_NEEDED);
    blob_decoder_free(decoder);
    return is_match;
}

static bool drop_damaged(struct blobs *blobs, const struct digest *digest,
                         enum blob_encoding encoding, GError **error)
{
    if (!blobs->backend->remove(blobs->backend, digest, encoding, error))
        return false;
    log_line("removed the damaged blob %s", digest->hex);
    return true;
}

static bool verify(struct blobs *blobs, const struct digest *digest, const struct blob_info *info,
                   bool *is_sound, GError **error)
{
    g_autoptr(GBytes) stored = blobs->backend->load(blobs->backend, digest, info->encoding, error);
    *is_sound = stored && matches(digest, info->encoding, stored, NULL, NULL);
    return stored && (*is_sound || drop_damaged(blobs, digest, info->encoding, error));
}

bool blobs_verify(struct blobs *blobs, const struct digest *digest, bool *is_sound, GError **error)
{
    struct blob_info info;
    *is_sound = false;
    return blobs_find(blobs, digest, &info, error) &&
           (!info.exists || verify(blobs, digest, &info, is_sound, error));
}

bool blobs_claim(struct blobs *blobs, const struct digest *digest, bool *is_sound, GError **error)
{
    struct blob_info info;
    *is_sound = false;
    if (!blobs_find(blobs, digest, &info, error) ||
        (info.exists && !note_use(blobs, digest, info.version, is_sound, error)))
        return false;
    if (!info.exists || *is_sound)
        return true;
    return verify(blobs, digest, &info, is_sound, error) &&
           (!*is_sound || note_checked(blobs, digest, &info, error));
}

/* The use is noted first, or the blob could be collected as soon as it appears. */
static bool commit(struct blobs *blobs, const struct digest *digest, void *write, bool durable,
                   GError **error)
{
    bool is_checked;
    if (!note_use(blobs, digest, "", &is_checked, error) ||
        !blobs->backend->commit_write(write, durable, error))
        return false;
    /* Only a synced blob is recorded as verified: a power cut may corrupt any other. */
    struct blob_info info;
    return !durable ||
           (blobs_find(blobs, digest, &info, error) && note_checked(blobs, digest, &info, error));
}

bool blobs_put(struct blobs *blobs, struct text content, enum blob_encoding encoding,
               struct digest *digest, GError **error)
{
    if (content.length > BLOB_MAX_BYTES)
        return error_input(error, "it is larger than the limit of %d GiB",
                           (int)(BLOB_MAX_BYTES >> 30));
    *digest = digest_of(content);
    bool is_there;
    if (!blobs_claim(blobs, digest, &is_there, error))
        return false;
    if (is_there)
        return true;

    g_autoptr(GString) compressed = g_string_new(NULL);
    if (encoding == BLOB_ZSTD) {
        frame_append(compressed, content);
        content = (struct text){compressed->str, compressed->len};
    }
    struct blob_backend *backend = blobs->backend;
    void *write = backend->begin_write(backend, digest, encoding, error);
    if (!write)
        return false;
    bool stored =
        backend->write(write, content, error) && commit(blobs, digest, write, true, error);
    backend->end_write(write);
    return stored;
}

bool blobs_put_file(struct blobs *blobs, const char *path, enum blob_encoding encoding,
                    struct digest *digest, GError **error)
{
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    if (!file)
        return error_blame_input(error);
    if (blobs_put(blobs, content, encoding, digest, error))
        return true;
    g_prefix_error(error, "cannot store %s: ", path);
    return false;
}

static void refuse_as_lost(struct blobs *blobs, const struct digest *digest,
                           enum blob_encoding encoding, const char *what_happened, GError **error)
{
    g_autofree char *place = blobs->backend->describe(blobs->backend, digest, encoding);
    error_system(error, "the stored file %s %s; running the same diff again makes it anew", place,
                 what_happened);
}

GBytes *blobs_read_stored(struct blobs *blobs, const struct digest *digest,
                          enum blob_encoding *encoding, GError **error)
{
    struct blob_info info;
    if (!blobs_find(blobs, digest, &info, error))
        return NULL;
    *encoding = info.encoding;
    if (info.exists)
        return blobs->backend->load(blobs->backend, digest, info.encoding, error);
    refuse_as_lost(blobs, digest, BLOB_PLAIN, "is missing", error);
    return NULL;
}

static bool append_plain(void *string, struct text plain, GError **error G_GNUC_UNUSED)
{
    g_string_append_len(string, plain.data, (gssize)plain.length);
    return true;
}

GBytes *blobs_read(struct blobs *blobs, const struct digest *digest, GError **error)
{
    enum blob_encoding encoding;
    g_autoptr(GBytes) stored = blobs_read_stored(blobs, digest, &encoding, error);
    if (!stored)
        return NULL;
    g_autoptr(GString) plain = encoding == BLOB_ZSTD ? g_string_new(NULL) : NULL;
    if (matches(digest, encoding, stored, plain ? append_plain : NULL, plain))
        return plain ? g_string_free_to_bytes(g_steal_pointer(&plain)) : g_steal_pointer(&stored);
    if (drop_damaged(blobs, digest, encoding, error))
        refuse_as_lost(blobs, digest, encoding, "was damaged, and has been removed", error);
    return NULL;
}

bool blobs_list(struct blobs *blobs, blob_fn on_blob, void *data, GError **error)
{
    return blobs->backend->list(blobs->backend, on_blob, data, error);
}

bool blobs_remove(struct blobs *blobs, const struct digest *digest, GError **error)
{
    struct blob_info info;
    return blobs_find(blobs, digest, &info, error) &&
           (!info.exists || blobs->backend->remove(blobs->backend, digest, info.encoding, error));
}

bool blobs_remove_unfinished(struct blobs *blobs, int64_t before_unix_ms, uint64_t *bytes,
                             GError **error)
{
    return blobs->backend->remove_unfinished(blobs->backend, before_unix_ms, bytes, error);
}

struct blob_receiver *blob_receiver_new(struct blobs *blobs, const struct digest *digest,
                                        enum blob_encoding sent, enum blob_encoding kept,
                                        GError **error)
{
    struct blob_backend *backend = blobs->backend;
    void *write = backend->begin_write(backend, digest, kept, error);
    if (!write)
        return NULL;
    struct blob_receiver *receiver = g_new(struct blob_receiver, 1);
    *receiver = (struct blob_receiver){
        .blobs = blobs,
        .digest = *digest,
        .decoder = blob_decoder_new(digest, sent, kept != sent ? backend->write : NULL, write),
        .keeps_decoded = kept != sent,
        .write = write,
    };
    return receiver;
}

bool blob_receiver_write(struct blob_receiver *receiver, struct text chunk, GError **error)
{
    return blob_decoder_feed(receiver->decoder, chunk, error) &&
           (receiver->keeps_decoded ||
            receiver->blobs->backend->write(receiver->write, chunk, error));
}

bool blob_receiver_commit(struct blob_receiver *receiver, bool durable, GError **error)
{
    return blob_decoder_finish(receiver->decoder, error) &&
           commit(receiver->blobs, &receiver->digest, receiver->write, durable, error);
}

void blob_receiver_free(struct blob_receiver *receiver)
{
    if (!receiver)
        return;
    receiver->blobs->backend->end_write(receiver->write);
    blob_decoder_free(receiver->decoder);
    g_free(receiver);
}
