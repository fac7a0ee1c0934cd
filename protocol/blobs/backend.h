/* Where a blob store keeps its bytes: a folder today. Only blobs.c calls a backend, and checks
 * what it gives. Any number of threads and processes may share one. */
#pragma once

#include <stdint.h>

#include "base/digest.h"
#include "base/error.h"

enum blob_encoding {
    BLOB_PLAIN, /* for what is compressed already, or is read in place */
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

/* Each kind of backend starts its own struct with this one. */
struct blob_backend {
    /* A blob that does not exist is no error. */
    bool (*find)(struct blob_backend *backend, const struct digest *digest, struct blob_info *info,
                 GError **error);
    GBytes *(*load)(struct blob_backend *backend, const struct digest *digest,
                    enum blob_encoding encoding, GError **error);
    /* Where it is kept, for messages. */
    char *(*describe)(struct blob_backend *backend, const struct digest *digest,
                      enum blob_encoding encoding);

    /* A write shows only once it is committed. Every begin that succeeds is followed by an end. */
    void *(*begin_write)(struct blob_backend *backend, const struct digest *digest,
                         enum blob_encoding encoding, GError **error);
    bool (*write)(void *write, struct text chunk, GError **error);
    bool (*commit_write)(void *write, bool durable, GError **error);
    void (*end_write)(void *write);

    bool (*remove)(struct blob_backend *backend, const struct digest *digest,
                   enum blob_encoding encoding, GError **error);
    bool (*list)(struct blob_backend *backend, blob_fn on_blob, void *data, GError **error);
    /* Removes the writes that killed processes left before a time, and adds up their bytes. */
    bool (*remove_unfinished)(struct blob_backend *backend, int64_t before_unix_ms, uint64_t *bytes,
                              GError **error);
    void (*destroy)(struct blob_backend *backend);
};

/* What a store remembers of its blobs. An implementation starts its own struct with this one. */
struct blob_index {
    /* Notes that the blob is wanted now, which keeps it from being collected. Tells whether it was
     * found sound at this `version`. */
    bool (*note_use)(struct blob_index *index, const struct digest *digest, const char *version,
                     bool *is_checked, GError **error);
    bool (*note_checked)(struct blob_index *index, const struct digest *digest, const char *version,
                         GError **error);
    void (*destroy)(struct blob_index *index);
};
