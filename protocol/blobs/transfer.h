/* Moves blobs to and from a coordinator, whose address is the client's base URL. */
#pragma once

#include "protocol/blobs/blobs.h"
#include "protocol/wire/http_client.h"

/* Fetches a blob into a store, verified and plain, and adds the bytes that crossed the
 * network to *wire_bytes. */
bool transfer_download(struct http_client *client, const struct digest *digest, struct blobs *blobs,
                       uint64_t *wire_bytes, GError **error);

/* The same, unless the store has an intact copy. Does nothing if `client` is NULL. */
bool transfer_obtain(struct http_client *client, const struct digest *digest, struct blobs *blobs,
                     GError **error);

/* Uploads a blob in its given encoding. On success the coordinator has it on disk. */
bool transfer_upload(struct http_client *client, const struct digest *digest, struct text encoded,
                     enum blob_encoding encoding, GError **error);

/* Fetches one context of the farm's pack, as a small pack of its own. That pack is empty if there
 * is no such context. */
GBytes *transfer_pack_excerpt(struct http_client *farm, const struct digest *pack,
                              const char *context, GError **error);
