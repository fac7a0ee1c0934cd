/* Moves blobs to and from a coordinator, whose address is the client's base URL. */
#pragma once

#include "protocol/blobs/blobs.h"
#include "protocol/wire/http_client.h"

/* Fetches a blob into a store, verified and plain, and adds the bytes that crossed the
 * network to *wire_bytes. */
bool transfer_download(struct http_client *client, const struct digest *digest, struct blobs *blobs,
                       uint64_t *wire_bytes, GError **error);

/* The same, unless the store has a sound copy. With no `client`, it does nothing. */
bool transfer_obtain(struct http_client *client, const struct digest *digest, struct blobs *blobs,
                     GError **error);

/* Sends a blob as it is encoded. On success the coordinator has it on disk. */
bool transfer_upload(struct http_client *client, const struct digest *digest, struct text encoded,
                     enum blob_encoding encoding, GError **error);

/* A pack with just this context of another, or with none if that lacks it. */
GBytes *transfer_pack_excerpt(struct http_client *farm, const struct digest *pack,
                              const char *context, GError **error);
