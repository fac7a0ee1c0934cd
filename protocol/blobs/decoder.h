/* Decodes a blob that comes in chunks, and checks it against its digest. */
#pragma once

#include "protocol/blobs/backend.h"

typedef bool (*blob_chunk_fn)(void *data, struct text plain, GError **error);

struct blob_decoder;

/* `on_plain` gets the uncompressed content before it has been verified. It may be NULL. */
struct blob_decoder *blob_decoder_new(const struct digest *digest, enum blob_encoding encoding,
                                      blob_chunk_fn on_plain, void *data);
/* Content that is malformed or too large is an ERROR_INPUT. So, at the finish, is a wrong
 * digest. */
bool blob_decoder_feed(struct blob_decoder *decoder, struct text chunk, GError **error);
bool blob_decoder_finish(struct blob_decoder *decoder, GError **error);
void blob_decoder_free(struct blob_decoder *decoder);
