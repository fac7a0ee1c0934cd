/* A store of files that are named by the digest of their plain content. It gives out nothing that
 * does not match its name, and drops a blob that is damaged, so that it can be made again. Any
 * thread may call it. */
#pragma once

#include "protocol/blobs/backend.h"

#define BLOB_MAX_BYTES ((uint64_t)8 << 30)

struct blobs;

/* Takes both. Without an index, blobs_claim() hashes a blob every time. */
struct blobs *blobs_new(struct blob_backend *backend, struct blob_index *index);
struct blobs *blobs_ref(struct blobs *blobs);
void blobs_unref(struct blobs *blobs);

/* g_autoptr() needs a one-word name. */
typedef struct blobs blobs_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(blobs_handle, blobs_unref)

/* Stores content, unless a sound copy is there already. */
bool blobs_put(struct blobs *blobs, struct text content, enum blob_encoding encoding,
               struct digest *digest, GError **error);
bool blobs_put_file(struct blobs *blobs, const char *path, enum blob_encoding encoding,
                    struct digest *digest, GError **error);

/* Call it before relying on a blob. It tells whether the blob is there and sound, and keeps it
 * from being collected for a while. A blob is hashed only if it was written since its last check.
 */
bool blobs_claim(struct blobs *blobs, const struct digest *digest, bool *is_sound, GError **error);
/* Hashes it whatever the index says. It is no use of the blob. */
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

/* Takes a blob in chunks, and shows it in the store only once it is whole and verified. */
struct blob_receiver;

/* It arrives as `sent` and is kept as `kept`, which is `sent` or BLOB_PLAIN. */
struct blob_receiver *blob_receiver_new(struct blobs *blobs, const struct digest *digest,
                                        enum blob_encoding sent, enum blob_encoding kept,
                                        GError **error);
/* Content that is malformed, too large or (on commit) not the digest's is an ERROR_INPUT. */
bool blob_receiver_write(struct blob_receiver *receiver, struct text chunk, GError **error);
/* With `durable`, the blob survives a power cut. */
bool blob_receiver_commit(struct blob_receiver *receiver, bool durable, GError **error);
/* Discards what was not committed. */
void blob_receiver_free(struct blob_receiver *receiver);
