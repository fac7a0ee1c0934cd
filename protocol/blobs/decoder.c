#include "protocol/blobs/decoder.h"

#include <zstd.h>

#include "protocol/blobs/blobs.h"

struct blob_decoder {
    struct digest expected;
    struct digester *digester;
    ZSTD_DCtx *zstd; /* NULL if the blob is not compressed */
    blob_chunk_fn on_plain;
    void *data;
    bool inside_frame;
    uint64_t fed_bytes;
    uint64_t plain_bytes;
    char plain[]; /* of ZSTD_DStreamOutSize(), if the blob is compressed */
};

struct blob_decoder *blob_decoder_new(const struct digest *digest, enum blob_encoding encoding,
                                      blob_chunk_fn on_plain, void *data)
{
    struct blob_decoder *decoder =
        g_malloc(sizeof *decoder + (encoding == BLOB_ZSTD ? ZSTD_DStreamOutSize() : 0));
    *decoder = (struct blob_decoder){.expected = *digest,
                                     .digester = digester_new(),
                                     .zstd = encoding == BLOB_ZSTD ? ZSTD_createDCtx() : NULL,
                                     .on_plain = on_plain,
                                     .data = data};
    return decoder;
}

static bool take_plain(struct blob_decoder *decoder, struct text plain, GError **error)
{
    decoder->plain_bytes += plain.length;
    if (MAX(decoder->plain_bytes, decoder->fed_bytes) > BLOB_MAX_BYTES)
        return error_input(error, "the file %s is larger than the limit of %d GiB",
                           decoder->expected.hex, (int)(BLOB_MAX_BYTES >> 30));
    digester_add(decoder->digester, plain);
    return !decoder->on_plain || decoder->on_plain(decoder->data, plain, error);
}

static bool take_compressed(struct blob_decoder *decoder, struct text chunk, GError **error)
{
    ZSTD_inBuffer in = {chunk.data, chunk.length, 0};
    bool may_hold_output = false;
    while (in.pos < in.size || may_hold_output) {
        ZSTD_outBuffer out = {decoder->plain, ZSTD_DStreamOutSize(), 0};
        size_t wanted = ZSTD_decompressStream(decoder->zstd, &out, &in);
        if (ZSTD_isError(wanted))
            return error_input(error, "the file %s is not valid zstd: %s", decoder->expected.hex,
                               ZSTD_getErrorName(wanted));
        if (!take_plain(decoder, (struct text){decoder->plain, out.pos}, error))
            return false;
        decoder->inside_frame = wanted != 0;
        may_hold_output = decoder->inside_frame && out.pos == out.size;
    }
    return true;
}

bool blob_decoder_feed(struct blob_decoder *decoder, struct text chunk, GError **error)
{
    decoder->fed_bytes += chunk.length;
    return (decoder->zstd ? take_compressed : take_plain)(decoder, chunk, error);
}

bool blob_decoder_finish(struct blob_decoder *decoder, GError **error)
{
    struct digest actual = digester_finish(g_steal_pointer(&decoder->digester));
    return (!decoder->inside_frame && digest_equal(&actual, &decoder->expected)) ||
           error_input(error, "the content of the file %s does not match its name",
                       decoder->expected.hex);
}

void blob_decoder_free(struct blob_decoder *decoder)
{
    if (decoder->digester)
        digester_finish(decoder->digester);
    ZSTD_freeDCtx(decoder->zstd);
    g_free(decoder);
}
