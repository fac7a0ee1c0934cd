#include "jit/listing/time_log.h"

#include "base/table.h"
#include "jit/listing/memstats.h"

enum column {
    COLUMN_METHOD,
    COLUMN_CONTEXT,
    COLUMN_MINOPTS,
    COLUMN_BYTES,
    COLUMN_CYCLES,
    COLUMN_COUNT,
};

static const char *const titles[COLUMN_COUNT] = {
    "Method Name", "Assembly or SPMI Index", "Min Opts", "Total Bytes Allocated", "Total Cycles",
};

struct reader {
    GArray *rows;
    unsigned width; /* 0 before the header */
    unsigned places[COLUMN_COUNT];
};

static bool read_header(struct reader *reader, char **fields, unsigned count, GError **error)
{
    reader->width = count;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        unsigned *place = &reader->places[column];
        while (*place < count && !g_str_equal(fields[*place], titles[column]))
            ++*place;
        if (*place == count)
            return error_input(error, "it has no column '%s'", titles[column]);
    }
    return true;
}

static bool read_row(char **fields, unsigned count, void *data, GError **error)
{
    struct reader *reader = data;
    if (reader->width == 0)
        return read_header(reader, fields, count, error);
    const unsigned *places = reader->places;
    struct time_log_row row = {0};
    if (count != reader->width ||
        !fixed_parse(text_of(fields[places[COLUMN_BYTES]]), &row.reserved_bytes) ||
        !fixed_parse(text_of(fields[places[COLUMN_CYCLES]]), &row.cycles))
        return error_input(error, "row %u does not fit its header", reader->rows->len + 1);
    guint64 context = 0;
    g_ascii_string_to_unsigned(fields[places[COLUMN_CONTEXT]], 10, 1, G_MAXINT32, &context, NULL);
    row.context = context;
    row.method = g_utf8_make_valid(fields[places[COLUMN_METHOD]], -1);
    row.minopts = g_str_equal(fields[places[COLUMN_MINOPTS]], "1");
    g_array_append_val(reader->rows, row);
    return true;
}

static void clear_row(void *data)
{
    struct time_log_row *row = data;
    g_free(row->method);
    metrics_fini(&row->memory);
}

GArray *time_log_read(struct text csv, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct time_log_row));
    g_array_set_clear_func(rows, clear_row);
    if (table_read(csv, read_row, &(struct reader){.rows = rows}, error))
        return g_steal_pointer(&rows);
    g_prefix_error(error, "the JIT's " TIME_LOG_OPTION " file: ");
    return NULL;
}

/* Reads from a block's title to the next one's. */
static void read_block(struct text block, struct metrics *into)
{
    struct memstats_reader reader = {0};
    for (struct text line; text_next_line(&block, &line);)
        memstats_read_line(&reader, line);
    metrics_set_all(into, &reader.per_method.figures);
    memstats_reader_fini(&reader);
}

void time_log_add_memory(GArray *rows, struct text printed)
{
    const char *title = text_find(printed, MEMSTATS_METHOD_TITLE);
    /* A block whose method was then given up has no row, and is passed over. */
    for (unsigned next = 0; title && next < rows->len;) {
        struct time_log_row *row = &g_array_index(rows, struct time_log_row, next);
        struct text block = text_after(printed, (size_t)(title - printed.data));
        title = text_find(text_after(block, 1), MEMSTATS_METHOD_TITLE);
        if (title)
            block.length = (size_t)(title - block.data);
        if (text_starts_with(text_after(block, strlen(MEMSTATS_METHOD_TITLE)), row->method)) {
            read_block(block, &row->memory);
            next++;
        }
    }
}
