#include "jit/engines/superpmi/cutter.h"

#include <sys/stat.h>

#include "base/files.h"
#include "base/json.h"
#include "jit/engines/superpmi/mch_index.h"

#define MEMO_FORMAT 1
#define THREADS_MAX 8

/* A slice on its way to the store. Hashing and compressing cost five times the read. */
struct piece {
    GString *bytes;
    struct stored_slice *slice;
    GError *error;
};

struct cutter {
    struct collection_host *host;
    GPtrArray *list;
    GThreadPool *pool;
    GAsyncQueue *idle; /* of pieces; waiting for one bounds the memory */
    struct piece *open;
};

static void store_piece(void *item, void *data)
{
    struct piece *piece = item;
    const struct cutter *cutter = data;
    cutter->host->store(cutter->host, (struct text){piece->bytes->str, piece->bytes->len},
                        &piece->slice->content, &piece->error);
    g_async_queue_push(cutter->idle, piece);
}

static void close_piece(struct cutter *cutter)
{
    if (cutter->open)
        /* It fails only to start another thread. The piece is queued all the same. */
        g_thread_pool_push(cutter->pool, g_steal_pointer(&cutter->open), ERROR_NOT_NEEDED);
}

static bool add_record(const struct mch_record *record, void *data, GError **error)
{
    struct cutter *cutter = data;
    if (!cutter->open) {
        struct piece *piece = g_async_queue_pop(cutter->idle);
        if (piece->error) {
            g_propagate_error(error, g_steal_pointer(&piece->error));
            return false;
        }
        g_string_truncate(piece->bytes, 0);
        piece->slice = g_new0(struct stored_slice, 1);
        g_ptr_array_add(cutter->list, piece->slice);
        cutter->open = piece;
    }
    g_string_append_len(cutter->open->bytes, record->bytes.data, (gssize)record->bytes.length);
    if (++cutter->open->slice->context_count == SLICE_MAX_CONTEXTS ||
        cutter->open->bytes->len >= SLICE_FULL_BYTES)
        close_piece(cutter);
    return true;
}

static bool cut(struct slices *slices, const char *path, struct collection_host *host,
                GError **error)
{
    unsigned threads = MIN(g_get_num_processors(), THREADS_MAX);
    struct piece pieces[THREADS_MAX + 1] = {0};
    g_autoptr(GAsyncQueue) idle = g_async_queue_new();
    for (unsigned i = 0; i <= threads; i++) {
        pieces[i].bytes = g_string_new(NULL);
        g_async_queue_push(idle, &pieces[i]);
    }
    struct cutter cutter = {.host = host, .list = slices->list, .idle = idle};
    /* Only a pool with threads of its own can fail to start. */
    cutter.pool = g_thread_pool_new(store_piece, &cutter, (int)threads, false, ERROR_NOT_NEEDED);

    struct mch_index index;
    bool done = mch_index_read(&index, path, add_record, &cutter, error);
    slices->toc_problem = g_steal_pointer(&index.toc_problem);
    mch_index_fini(&index);
    if (done)
        close_piece(&cutter);
    g_thread_pool_free(cutter.pool, false, true);

    for (unsigned i = 0; i <= threads; i++) {
        if (done && pieces[i].error) {
            g_propagate_error(error, g_steal_pointer(&pieces[i].error));
            done = false;
        }
        g_clear_error(&pieces[i].error);
        g_string_free(pieces[i].bytes, true);
    }
    return done;
}

/* The change time is there because a copy can keep a file's size and modification time. */
static void append_identity(GString *out, const char *path)
{
    struct stat file;
    if (path && stat(path, &file) == 0)
        g_string_append_printf(out, " %ju %jd %jd.%ld %jd.%ld", (uintmax_t)file.st_ino,
                               (intmax_t)file.st_size, (intmax_t)file.st_mtim.tv_sec,
                               file.st_mtim.tv_nsec, (intmax_t)file.st_ctim.tv_sec,
                               file.st_ctim.tv_nsec);
}

static char *identity_of(const char *path)
{
    GString *identity = g_string_new(NULL);
    g_string_printf(identity, "%d %d %u", MEMO_FORMAT, SLICE_MAX_CONTEXTS, SLICE_FULL_BYTES);
    g_autofree char *toc_path = mch_toc_find(path);
    append_identity(identity, path);
    append_identity(identity, toc_path);
    return g_string_free(identity, false);
}

/* Leaves the list empty if the file has to be cut again, as when the memo is lost or damaged. */
static bool recall(struct slices *slices, const char *memo_path, const char *identity,
                   struct collection_host *host, GError **error)
{
    json_auto_t *memo = json_load_file(memo_path, 0, NULL);
    const json_t *list = json_object_get(memo, "slices");
    if (g_strcmp0(json_string_value(json_object_get(memo, "identity")), identity) != 0)
        return true;
    for (size_t i = 0; i < json_array_size(list); i++) {
        struct stored_slice slice;
        const char *hex;
        int count;
        bool is_there = false;
        if (json_unpack(json_array_get(list, i), "[si]", &hex, &count) == 0 &&
            digest_parse(hex, &slice.content) &&
            !host->is_stored(host, &slice.content, &is_there, error))
            return false;
        if (!is_there) {
            g_ptr_array_set_size(slices->list, 0);
            return true;
        }
        slice.context_count = count;
        g_ptr_array_add(slices->list, g_memdup2(&slice, sizeof slice));
    }
    if (slices->list->len > 0)
        slices->toc_problem = json_copy_string(memo, "toc_problem");
    return true;
}

static bool remember(const struct slices *slices, const char *memo_path, const char *identity,
                     GError **error)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < slices->list->len; i++) {
        const struct stored_slice *slice = slices->list->pdata[i];
        json_array_append_new(list, json_pack("[si]", slice->content.hex, slice->context_count));
    }
    json_auto_t *memo = json_pack("{ss so so}", "identity", identity, "slices", list, "toc_problem",
                                  json_from_string(slices->toc_problem));
    g_autofree char *text = json_to_text(memo);
    return files_write(memo_path, text_of(text), error);
}

bool slices_get(struct slices *slices, const char *path, struct collection_host *host,
                GError **error)
{
    *slices = (struct slices){.list = g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *memo_folder = g_build_filename(host->state_folder, "slices", NULL);
    if (!files_make_folder(memo_folder, 0777, error))
        return false;
    g_autofree char *absolute = files_absolute(path);
    g_autofree char *memo_path =
        g_build_filename(memo_folder, digest_of(text_of(absolute)).hex, NULL);
    g_autofree char *identity = identity_of(absolute);
    if (!recall(slices, memo_path, identity, host, error))
        return false;
    if (slices->list->len > 0)
        return true;
    if (!cut(slices, absolute, host, error))
        return false;
    g_autofree char *identity_after = identity_of(absolute);
    if (!g_str_equal(identity, identity_after))
        return error_input(error, "%s changed while it was being read", path);
    return remember(slices, memo_path, identity, error);
}

void slices_fini(struct slices *slices)
{
    g_clear_pointer(&slices->list, g_ptr_array_unref);
    g_clear_pointer(&slices->toc_problem, g_free);
}
