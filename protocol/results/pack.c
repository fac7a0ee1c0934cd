#include "protocol/results/pack.h"

#include <zstd.h>

#include "base/frame.h"
#include "base/scan.h"
#include "base/table.h"
#include "protocol/blobs/blobs.h"

/* The last byte is the format. Stored runs keep their packs, so a new format needs a new byte
 * and must leave this one readable. */
#define PACK_MAGIC "JFP1"
#define TRAILER_BYTES (sizeof(uint32_t) + sizeof PACK_MAGIC - 1)
#define FRAME_TARGET_BYTES (256 * 1024)
#define FRAME_MAX_BYTES ((uint64_t)2 << 30)

enum column {
    COLUMN_CONTEXT,
    COLUMN_REPRO,
    COLUMN_METHOD,
    COLUMN_OUTCOME,
    COLUMN_NOTE,
    COLUMN_METRICS,
    COLUMN_FRAME,
    COLUMN_OFFSET,
    COLUMN_LENGTH,
    COLUMN_COUNT,
};

static const char *const ending_names[ENDING_COUNT] = {"complete", "died", "unreadable"};

struct pack_writer {
    GString *frames;
    GString *pending; /* the text of the frame that will start at frames->len */
    GString *table;
    unsigned count;
    bool has_mishap; /* a failure that might not happen again */
    enum engine_ending ending;
    char *message;
};

struct stored_entry {
    struct context_entry entry; /* first, so that a pointer to it can be cast to the struct */
    guint64 frame;
    guint64 offset;
    guint64 length;
};

struct pack {
    GBytes *bytes;
    GBytes *table;
    GArray *entries;
    struct stored_entry found;
    GStringChunk *strings;
    enum engine_ending ending;
    const char *message;
    struct pack_reader reader;
};

int pack_entry_compare(const struct context_entry *left, const struct context_entry *right)
{
    int order = g_strcmp0(left->repro, right->repro);
    if (order != 0)
        return order;
    size_t left_length = strlen(left->context);
    size_t right_length = strlen(right->context);
    if (left_length != right_length)
        return left_length < right_length ? -1 : 1;
    return strcmp(left->context, right->context);
}

struct pack_writer *pack_writer_new(void)
{
    struct pack_writer *writer = g_new0(struct pack_writer, 1);
    writer->frames = g_string_new(NULL);
    writer->pending = g_string_new(NULL);
    writer->table = g_string_new(NULL);
    return writer;
}

static void flush_frame(struct pack_writer *writer)
{
    if (writer->pending->len > 0)
        frame_append(writer->frames, (struct text){writer->pending->str, writer->pending->len});
    g_string_truncate(writer->pending, 0);
}

/* A row is always one line, so that it can be found without parsing those before it. */
static void append_line(GString *table, const char *const *fields, unsigned count)
{
    size_t start = table->len;
    table_append_row(table, fields, count);
    for (char *at = table->str + start; (at = strpbrk(at, "\r\n"))[1] != '\0';)
        *at = ' ';
}

void pack_writer_add(struct pack_writer *writer, const struct context_entry *entry,
                     struct text printed)
{
    struct fixed_text frame = fixed_format(fixed_from_int((int64_t)writer->frames->len), 0);
    struct fixed_text offset = fixed_format(fixed_from_int((int64_t)writer->pending->len), 0);
    struct fixed_text length = fixed_format(fixed_from_int((int64_t)printed.length), 0);
    const char *fields[COLUMN_COUNT] = {
        entry->context, entry->repro,   entry->method, outcome_name(entry->outcome),
        entry->note,    entry->metrics, frame.text,    offset.text,
        length.text,
    };
    append_line(writer->table, fields, COLUMN_COUNT);
    writer->count++;
    writer->has_mishap |= entry->outcome == OUTCOME_DAMAGED || entry->outcome == OUTCOME_CRASH ||
                          entry->outcome == OUTCOME_HANG || entry->outcome == OUTCOME_UNREACHED;

    g_string_append_len(writer->pending, printed.data, (gssize)printed.length);
    if (writer->pending->len >= FRAME_TARGET_BYTES)
        flush_frame(writer);
}

void pack_writer_set_ending(struct pack_writer *writer, enum engine_ending ending,
                            const char *message)
{
    writer->ending = ending;
    g_free(writer->message);
    writer->message = g_strdup(message);
}

unsigned pack_writer_count(const struct pack_writer *writer)
{
    return writer->count;
}

bool pack_writer_is_reusable(const struct pack_writer *writer)
{
    return writer->ending == ENDING_COMPLETE && !writer->has_mishap;
}

static void append_u32(GString *out, size_t value)
{
    uint32_t stored = GUINT32_TO_LE((uint32_t)value);
    g_string_append_len(out, (const char *)&stored, sizeof stored);
}

GBytes *pack_writer_finish(struct pack_writer *writer)
{
    flush_frame(writer);
    g_autoptr(GString) first_row = g_string_new(NULL);
    append_line(first_row, (const char *[]){ending_names[writer->ending], writer->message}, 2);
    g_string_prepend(writer->table, first_row->str);
    g_autoptr(GString) table = g_string_new(NULL);
    frame_append(table, (struct text){writer->table->str, writer->table->len});

    /* Inside a skippable frame, so that zstdcat prints just the listings. */
    GString *out = g_steal_pointer(&writer->frames);
    append_u32(out, ZSTD_MAGIC_SKIPPABLE_START);
    append_u32(out, table->len + TRAILER_BYTES);
    g_string_append_len(out, table->str, (gssize)table->len);
    append_u32(out, table->len);
    g_string_append(out, PACK_MAGIC);
    return g_string_free_to_bytes(out);
}

void pack_writer_free(struct pack_writer *writer)
{
    if (!writer)
        return;
    if (writer->frames)
        g_string_free(writer->frames, TRUE);
    g_string_free(writer->pending, TRUE);
    g_string_free(writer->table, TRUE);
    g_free(writer->message);
    g_free(writer);
}

static bool damaged(GError **error)
{
    return error_system(error, "a file of listings is damaged, or from a later jitfarm");
}

/* An engine may print any bytes; rows hold only UTF-8. */
static const char *keep(struct pack *pack, const char *field)
{
    if (!*field)
        return NULL;
    if (g_utf8_validate(field, -1, NULL))
        return g_string_chunk_insert(pack->strings, field);
    g_autofree char *valid = g_utf8_make_valid(field, -1);
    return g_string_chunk_insert(pack->strings, valid);
}

static bool read_ending(char **fields, unsigned count, void *data, GError **error)
{
    struct pack *pack = data;
    while (pack->ending < ENDING_COUNT && !g_str_equal(fields[0], ending_names[pack->ending]))
        pack->ending++;
    if (count != 2 || pack->ending == ENDING_COUNT)
        return damaged(error);
    pack->message = *fields[1] ? keep(pack, fields[1]) : "";
    return true;
}

static bool read_size(const char *field, guint64 *size)
{
    return g_ascii_string_to_unsigned(field, 10, 0, BLOB_MAX_BYTES, size, NULL);
}

static bool read_found(char **fields, unsigned count, void *data, GError **error)
{
    struct pack *pack = data;
    struct stored_entry *stored = &pack->found;
    if (count != COLUMN_COUNT || !*fields[COLUMN_CONTEXT] ||
        !outcome_parse(fields[COLUMN_OUTCOME], &stored->entry.outcome) ||
        !read_size(fields[COLUMN_FRAME], &stored->frame) ||
        !read_size(fields[COLUMN_OFFSET], &stored->offset) ||
        !read_size(fields[COLUMN_LENGTH], &stored->length))
        return damaged(error);
    stored->entry.context = keep(pack, fields[COLUMN_CONTEXT]);
    stored->entry.repro = keep(pack, fields[COLUMN_REPRO]);
    stored->entry.method = keep(pack, fields[COLUMN_METHOD]);
    stored->entry.note = keep(pack, fields[COLUMN_NOTE]);
    stored->entry.metrics = keep(pack, fields[COLUMN_METRICS]);
    return true;
}

static bool read_entry(char **fields, unsigned count, void *data, GError **error)
{
    struct pack *pack = data;
    if (!read_found(fields, count, pack, error))
        return false;
    g_array_append_val(pack->entries, pack->found);
    return true;
}

static bool read_table(struct pack *pack, bool whole, GError **error)
{
    struct text file = text_of_bytes(pack->bytes);
    if (file.length < TRAILER_BYTES)
        return damaged(error);
    struct text trailer = text_after(file, file.length - TRAILER_BYTES);
    uint32_t length;
    memcpy(&length, trailer.data, sizeof length);
    length = GUINT32_FROM_LE(length);
    if (!text_equals(text_after(trailer, sizeof length), PACK_MAGIC) ||
        length > file.length - TRAILER_BYTES)
        return damaged(error);

    struct text compressed = {trailer.data - length, length};
    if (!(pack->table = frame_read(&compressed, FRAME_MAX_BYTES, error)))
        return false;
    struct text rows = text_of_bytes(pack->table);
    struct text first = text_of("");
    text_next_line(&rows, &first);
    if (!table_read(first, read_ending, pack, error) ||
        (whole && !table_read(rows, read_entry, pack, error)))
        return false;
    g_array_sort(pack->entries, (GCompareFunc)pack_entry_compare);
    return pack->message || damaged(error);
}

static struct pack *open_pack(GBytes *bytes, bool whole, GError **error)
{
    struct pack *pack = g_new0(struct pack, 1);
    pack->bytes = g_bytes_ref(bytes);
    pack->reader.pack = pack;
    pack->entries = g_array_new(FALSE, FALSE, sizeof(struct stored_entry));
    pack->strings = g_string_chunk_new(64 * 1024);
    if (!read_table(pack, whole, error))
        g_clear_pointer(&pack, pack_free);
    return pack;
}

struct pack *pack_open(GBytes *bytes, GError **error)
{
    return open_pack(bytes, true, error);
}

struct pack *pack_peek(GBytes *bytes, GError **error)
{
    return open_pack(bytes, false, error);
}

void pack_free(struct pack *pack)
{
    if (!pack)
        return;
    g_bytes_unref(pack->bytes);
    g_bytes_unref(pack->table);
    pack_reader_fini(&pack->reader);
    g_array_unref(pack->entries);
    g_string_chunk_free(pack->strings);
    g_free(pack);
}

enum engine_ending pack_ending(const struct pack *pack, const char **message)
{
    if (message)
        *message = pack->message;
    return pack->ending;
}

unsigned pack_count(const struct pack *pack)
{
    return pack->entries->len;
}

const struct context_entry *pack_entry_at(const struct pack *pack, unsigned index)
{
    return &g_array_index(pack->entries, struct stored_entry, index).entry;
}

bool pack_find(struct pack *pack, const char *context, const struct context_entry **entry,
               GError **error)
{
    g_autoptr(GString) start = g_string_new("\n");
    append_line(start, &context, 1);
    start->str[start->len - 1] = ',';
    struct text table = text_of_bytes(pack->table);
    const char *at = scan_find(table, start->str);
    *entry = at ? &pack->found.entry : NULL;
    if (!at)
        return true;
    struct text rest = text_after(table, (size_t)(at + 1 - table.data));
    struct text row = rest;
    text_next_line(&rest, &row);
    return table_read(row, read_found, pack, error);
}

static bool load_frame(struct pack_reader *reader, uint64_t start, GError **error)
{
    if (reader->frame && reader->frame_start == start)
        return true;
    struct text file = text_of_bytes(reader->pack->bytes);
    if (start > file.length)
        return damaged(error);
    struct text rest = text_after(file, start);
    g_bytes_unref(reader->frame);
    reader->frame = frame_read(&rest, FRAME_MAX_BYTES, error);
    reader->frame_start = start;
    return reader->frame != NULL;
}

bool pack_reader_read(struct pack_reader *reader, const struct context_entry *entry,
                      struct text *printed, GError **error)
{
    const struct stored_entry *stored = (const struct stored_entry *)entry;
    *printed = text_of("");
    if (stored->length == 0)
        return true;
    if (!load_frame(reader, stored->frame, error))
        return false;
    struct text frame = text_of_bytes(reader->frame);
    if (stored->offset + stored->length > frame.length)
        return damaged(error);
    *printed = (struct text){frame.data + stored->offset, stored->length};
    return true;
}

void pack_reader_fini(struct pack_reader *reader)
{
    g_clear_pointer(&reader->frame, g_bytes_unref);
}

bool pack_read_printed(struct pack *pack, const struct context_entry *entry, struct text *printed,
                       GError **error)
{
    return pack_reader_read(&pack->reader, entry, printed, error);
}
