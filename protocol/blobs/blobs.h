/* A folder of files named by the digest of their content. Any number of threads and processes
 * may share one. A blob is kept plain (DIGEST) or as one zstd stream (DIGEST.zst); the digest is
 * always that of the plain content. */
#pragma once

#include "base/digest.h"
#include "base/error.h"

#define BLOB_MAX_BYTES ((uint64_t)8 << 30)

enum blob_encoding {
    BLOB_PLAIN, /* for what is compressed already, or is read in place */
    BLOB_ZSTD,
};

/* Stores content unless it is there already. */
bool blobs_put(const char *folder, struct text content, enum blob_encoding encoding,
               struct digest *digest, GError **error);
bool blobs_put_file(const char *folder, const char *path, enum blob_encoding encoding,
                    struct digest *digest, GError **error);

/* The blob's file, or NULL if there is none. `encoding` may be NULL. */
char *blobs_find(const char *folder, const struct digest *digest, enum blob_encoding *encoding);
/* False if there is no such blob. Otherwise gives it a fresh time, which keeps it from being
 * collected before a run names it. */
bool blobs_touch(const char *folder, const struct digest *digest);
/* The plain content; mapped, if it is kept plain. */
GBytes *blobs_read(const char *folder, const struct digest *digest, GError **error);

static inline struct text text_of_bytes(GBytes *bytes)
{
    gsize length;
    const char *data = g_bytes_get_data(bytes, &length);
    return (struct text){length ? data : "", length};
}

/* Takes a blob in chunks, and shows it in the folder only once it is whole and verified. */
struct blob_receiver;

/* It arrives as `sent` and is kept as `kept`, which is `sent` or BLOB_PLAIN. */
struct blob_receiver *blob_receiver_new(const char *folder, const struct digest *digest,
                                        enum blob_encoding sent, enum blob_encoding kept,
                                        GError **error);
/* Content that is malformed, too large or (on commit) not the digest's is an ERROR_INPUT. */
bool blob_receiver_write(struct blob_receiver *receiver, struct text chunk, GError **error);
/* With `durable`, the blob survives a power cut. */
bool blob_receiver_commit(struct blob_receiver *receiver, bool durable, GError **error);
/* Discards what was not committed. */
void blob_receiver_free(struct blob_receiver *receiver);
