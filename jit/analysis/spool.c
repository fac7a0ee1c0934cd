#include "jit/analysis/spool.h"

#include <unistd.h>
#include <zstd.h>

#include "base/files.h"

#define COMPRESSION_LEVEL (-1)

struct spool {
    GMutex lock;
    int fd; /* -1 until something is written */
    uint64_t size;
};

static void free_compressor(void *compressor)
{
    ZSTD_freeCCtx(compressor);
}

static void free_decompressor(void *decompressor)
{
    ZSTD_freeDCtx(decompressor);
}

static GPrivate compressor = G_PRIVATE_INIT(free_compressor);
static GPrivate decompressor = G_PRIVATE_INIT(free_decompressor);

struct spool *spool_new(void)
{
    struct spool *spool = g_new0(struct spool, 1);
    g_mutex_init(&spool->lock);
    spool->fd = -1;
    return spool;
}

void spool_free(struct spool *spool)
{
    if (spool->fd >= 0)
        close(spool->fd);
    g_mutex_clear(&spool->lock);
    g_free(spool);
}

static bool append(struct spool *spool, struct text bytes, uint64_t *offset, GError **error)
{
    if (spool->fd < 0) {
        g_autofree char *path = NULL;
        spool->fd = g_file_open_tmp("jitfarm-listings-XXXXXX", &path, error);
        if (spool->fd < 0)
            return false;
        if (unlink(path) != 0)
            return error_errno(error, "cannot remove %s", path);
    }
    if (!files_write_all(spool->fd, bytes))
        return error_errno(error, "cannot write a temporary file in %s", g_get_tmp_dir());
    *offset = spool->size;
    spool->size += bytes.length;
    return true;
}

bool spool_write(struct spool *spool, struct text text, struct spool_entry *entry, GError **error)
{
    *entry = (struct spool_entry){0};
    if (text.length == 0)
        return true;
    if (!g_private_get(&compressor))
        g_private_set(&compressor, ZSTD_createCCtx());
    size_t bound = ZSTD_compressBound(text.length);
    g_autofree char *stored = g_malloc(bound);
    size_t length = ZSTD_compressCCtx(g_private_get(&compressor), stored, bound, text.data,
                                      text.length, COMPRESSION_LEVEL);
    if (ZSTD_isError(length))
        return error_system(error, "cannot compress a listing: %s", ZSTD_getErrorName(length));
    entry->stored_bytes = (uint32_t)length;
    entry->text_bytes = (uint32_t)text.length;
    g_mutex_lock(&spool->lock);
    bool written = append(spool, (struct text){stored, length}, &entry->offset, error);
    g_mutex_unlock(&spool->lock);
    return written;
}

bool spool_read(const struct spool *spool, struct spool_entry entry, GString *out, GError **error)
{
    g_string_set_size(out, entry.text_bytes);
    if (entry.text_bytes == 0)
        return true;
    if (!g_private_get(&decompressor))
        g_private_set(&decompressor, ZSTD_createDCtx());
    g_autofree char *stored = g_malloc(entry.stored_bytes);
    if (pread(spool->fd, stored, entry.stored_bytes, (off_t)entry.offset) != entry.stored_bytes ||
        ZSTD_decompressDCtx(g_private_get(&decompressor), out->str, out->len, stored,
                            entry.stored_bytes) != out->len)
        return error_system(error, "cannot read back a temporary file in %s", g_get_tmp_dir());
    return true;
}
