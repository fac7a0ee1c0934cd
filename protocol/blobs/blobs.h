/* A content-addressed store: each blob is named by the digest of its uncompressed content. Reads
 * are verified against the digest, and a damaged blob is removed so that it can be made again.
 * Thread-safe. */
#pragma once

#include "protocol/blobs/backend.h"

#define BLOB_MAX_BYTES ((uint64_t)8 << 30)

struct blobs;

/* Takes ownership of both. Without an index, blobs_claim() hashes a blob every time. */
struct blobs *blobs_new(struct blob_backend *backend, struct blob_index *index);
struct blobs *blobs_ref(struct blobs *blobs);
void blobs_unref(struct blobs *blobs);

/* g_autoptr() needs a one-word name. */
typedef struct blobs blobs_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(blobs_handle, blobs_unref)

/* Stores the content, unless an intact copy is there already. */
bool blobs_put(struct blobs *blobs, struct text content, enum blob_encoding encoding,
               struct digest *digest, GError **error);
bool blobs_put_file(struct blobs *blobs, const char *path, enum blob_encoding encoding,
                    struct digest *digest, GError **error);

/* Reports whether the blob is present and intact, and protects it from garbage collection for a
 * while. Call this before relying on a blob. The blob is hashed only if it has been written since
 * it was last verified. */
bool blobs_claim(struct blobs *blobs, const struct digest *digest, bool *is_sound, GError **error);
/* Hashes the blob even if the index says it is verified. This does not count as a use. */
bool blobs_verify(struct blobs *blobs, const struct digest *digest, bool *is_sound, GError **error);

/* The plain content. A blob that is missing or damaged is an ERROR_SYSTEM that names its file. */
GBytes *blobs_read(struct blobs *blobs, const struct digest *digest, GError **error);
/* The bytes as they are stored, unchecked, for a receiver that checks them. */
GBytes *blobs_read_stored(struct blobs *blobs, const struct digest *digest,
                          enum blob_encoding *encoding, GError **error);

bool blobs_find(struct blobs *blobs, const struct digest *digest, struct blob_info *info,
                GError **error);
bool blobs_list(struct blobs *blobs, blob_fn on_blob, void *data, GError **error);
bool blobs_remove(struct blobs *blobs, const struct digest *digest, GError **error);
/* See struct blob_backend. */
bool blobs_remove_unfinished(struct blobs *blobs, int64_t before_unix_ms, uint64_t *bytes,
                             GError **error);

/* Receives a blob in chunks. The blob appears in the store only once it is complete and
 * verified. */
struct blob_receiver;

/* `sent` is the encoding of the chunks. `kept` is the encoding to store: `sent` or BLOB_PLAIN. */
struct blob_receiver *blob_receiver_new(struct blobs *blobs, const struct digest *digest,
                                        enum blob_encoding sent, enum blob_encoding kept,
                                        GError **error);
/* Content that is malformed or too large is an ERROR_INPUT. So, on commit, is a wrong digest. */
bool blob_receiver_write(struct blob_receiver *receiver, struct text chunk, GError **error);
/* With `durable`, the blob survives a power cut. */
bool blob_receiver_commit(struct blob_receiver *receiver, bool durable, GError **error);
/* Discards what was not committed. */
void blob_receiver_free(struct blob_receiver *receiver);
