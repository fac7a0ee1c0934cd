#include "base/frame.h"

#include <zstd.h>

/* Level 3 takes twice as long. It saves nothing on listings, and 8% on collections and
 * assemblies. */
#define COMPRESSION_LEVEL 1

void frame_append(GString *out, struct text content)
{
    size_t start = out->len;
    size_t room = ZSTD_compressBound(content.length);
    g_string_set_size(out, start + room);

    ZSTD_CCtx *encoder = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(encoder, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(encoder, ZSTD_c_checksumFlag, 1);
    size_t length = ZSTD_compress2(encoder, out->str + start, room, content.data, content.length);
    ZSTD_freeCCtx(encoder);
    if (ZSTD_isError(length))
        g_error("cannot compress: %s", ZSTD_getErrorName(length));
    g_string_truncate(out, start + length);
}

bool frame_skip(struct text *rest, GError **error)
{
    size_t length = ZSTD_findFrameCompressedSize(rest->data, rest->length);
    if (ZSTD_isError(length))
        return error_system(error, "a compressed file is damaged: %s", ZSTD_getErrorName(length));
    *rest = text_after(*rest, length);
    return true;
}

GBytes *frame_read(struct text *rest, uint64_t max_bytes, GError **error)
{
    struct text frame = *rest;
    if (!frame_skip(rest, error))
        return NULL;
    frame.length -= rest->length;

    /* "Unknown" and "error" are the two largest values, so the limit refuses them too. */
    unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.length);
    g_autofree char *content = size <= max_bytes ? g_try_malloc(size + 1) : NULL;
    if (!content || ZSTD_decompress(content, size, frame.data, frame.length) != size) {
        error_system(error, "a compressed file is damaged or too large");
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&content), size);
}
