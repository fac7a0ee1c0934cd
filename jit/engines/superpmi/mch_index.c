#include "jit/engines/superpmi/mch_index.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#define TOC_MARK "INDX"

/* An .mct is this, the entries, and the mark again. */
struct toc_head {
    char mark[4];
    uint32_t count;
};

struct toc_entry {
    uint64_t offset;
    uint32_t number;
    char hash[36];
};

struct indexer {
    struct mch_index *index;
    const char *path;
    FILE *toc; /* NULL once it is known to be wrong */
    uint32_t toc_count;
    mch_record_fn on_record;
    void *data;
};

char *mch_toc_find(const char *path)
{
    g_autofree char *appended = g_strconcat(path, ".mct", NULL);
    if (g_file_test(appended, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&appended);
    if (!g_str_has_suffix(path, ".mch"))
        return NULL;
    g_autofree char *replaced = g_strdup_printf("%.*s.mct", (int)strlen(path) - 4, path);
    return g_file_test(replaced, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&replaced) : NULL;
}

G_GNUC_PRINTF(2, 3) static void reject_toc(struct indexer *indexer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    indexer->index->toc_problem = g_strdup_printf(
        "%s %s. jitfarm does not use it, but superpmi does: make it again with 'mcs -toc %s'",
        indexer->index->toc_path, why, indexer->path);
    g_clear_pointer(&indexer->toc, fclose);
}

static void open_toc(struct indexer *indexer)
{
    struct toc_head head;
    indexer->toc = fopen(indexer->index->toc_path, "rbe");
    if (!indexer->toc)
        reject_toc(indexer, "cannot be read (%s)", g_strerror(errno));
    else if (fread(&head, sizeof head, 1, indexer->toc) != 1 ||
             memcmp(head.mark, TOC_MARK, sizeof head.mark) != 0)
        reject_toc(indexer, "is not a table of contents");
    else
        indexer->toc_count = GUINT32_FROM_LE(head.count);
}

static void check_toc_entry(struct indexer *indexer, const struct mch_record *record)
{
    struct toc_entry entry;
    if (fread(&entry, sizeof entry, 1, indexer->toc) != 1)
        reject_toc(indexer, "is cut short, at context %u", record->number);
    else if (GUINT32_FROM_LE(entry.number) != record->number ||
             GUINT64_FROM_LE(entry.offset) != record->offset)
        reject_toc(indexer,
                   "is stale: context %u is at byte offset %" PRIu64
                   ", but it has context %u at %" PRIu64,
                   record->number, record->offset, GUINT32_FROM_LE(entry.number),
                   GUINT64_FROM_LE(entry.offset));
}

static void check_toc_end(struct indexer *indexer)
{
    char mark[4];
    if (indexer->toc_count != indexer->index->contexts)
        reject_toc(indexer, "is stale: it lists %u contexts, but the collection has %u",
                   indexer->toc_count, indexer->index->contexts);
    else if (fread(mark, sizeof mark, 1, indexer->toc) != 1 ||
             memcmp(mark, TOC_MARK, sizeof mark) != 0)
        reject_toc(indexer, "lacks its end mark");
}

static bool index_record(const struct mch_record *record, void *data, GError **error)
{
    struct indexer *indexer = data;
    struct mch_index *index = indexer->index;
    index->contexts = record->number;
    index->bytes += record->bytes.length;
    index->largest_bytes = MAX(index->largest_bytes, record->bytes.length);
    if (indexer->toc && record->number <= indexer->toc_count)
        check_toc_entry(indexer, record);
    return !indexer->on_record || indexer->on_record(record, indexer->data, error);
}

bool mch_index_read(struct mch_index *index, const char *path, mch_record_fn on_record, void *data,
                    GError **error)
{
    *index = (struct mch_index){.toc_path = mch_toc_find(path)};
    struct indexer indexer = {.index = index, .path = path, .on_record = on_record, .data = data};
    if (index->toc_path)
        open_toc(&indexer);
    bool whole = mch_read(path, index_record, &indexer, error);
    if (whole && indexer.toc)
        check_toc_end(&indexer);
    g_clear_pointer(&indexer.toc, fclose);
    return whole;
}

void mch_index_fini(struct mch_index *index)
{
    g_free(index->toc_path);
    g_free(index->toc_problem);
    *index = (struct mch_index){0};
}
