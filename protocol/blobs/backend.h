/* The interfaces behind a blob store: a backend that holds the bytes, and an index of their use.
 * Only blobs.c calls a backend, and it verifies what the backend returns. Any number of threads and
 * processes may share a backend. */
#pragma once

#include <stdint.h>

#include "base/digest.h"
#include "base/error.h"

enum blob_encoding {
    BLOB_PLAIN, /* for content that is already compressed, or is read in place */
    BLOB_ZSTD,
};

struct blob_info {
    bool exists;
    enum blob_encoding encoding;
    uint64_t bytes;   /* as stored */
    char version[80]; /* changes whenever the stored bytes do, like an ETag */
};

/* False, with *error set, stops the listing. */
typedef bool (*blob_fn)(const struct digest *digest, void *data, GError **error);

/* An implementation embeds this as its first member. */
struct blob_backend {
    /* A blob that does not exist is no error. */
    bool (*find)(struct blob_backend *backend, const struct digest *digest, struct blob_info *info,
                 GError **error);
    GBytes *(*load)(struct blob_backend *backend, const struct digest *digest,
                    enum blob_encoding encoding, GError **error);
    /* The blob's location, for messages. */
    char *(*describe)(struct blob_backend *backend, const struct digest *digest,
                      enum blob_encoding encoding);

    /* A blob becomes visible only when its write is committed. Every successful begin_write() is
     * followed by end_write(). */
    void *(*begin_write)(struct blob_backend *backend, const struct digest *digest,
                         enum blob_encoding encoding, GError **error);
    bool (*write)(void *write, struct text chunk, GError **error);
    bool (*commit_write)(void *write, bool durable, GError **error);
    void (*end_write)(void *write);

    bool (*remove)(struct blob_backend *backend, const struct digest *digest,
                   enum blob_encoding encoding, GError **error);
    bool (*list)(struct blob_backend *backend, blob_fn on_blob, void *data, GError **error);
    /* Removes the partial writes that killed processes left before the given time, and adds their
     * size to *bytes. */
    bool (*remove_unfinished)(struct blob_backend *backend, int64_t before_unix_ms, uint64_t *bytes,
                              GError **error);
    void (*destroy)(struct blob_backend *backend);
};

/* Records when each blob was last used and verified. An implementation embeds this as its first
 * member. */
struct blob_index {
    /* Records a use of the blob, which delays its garbage collection. *is_checked says whether this
     * `version` of it has been verified. */
    bool (*note_use)(struct blob_index *index, const struct digest *digest, const char *version,
                     bool *is_checked, GError **error);
    bool (*note_checked)(struct blob_index *index, const struct digest *digest, const char *version,
                         GError **error);
    void (*destroy)(struct blob_index *index);
};
