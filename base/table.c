#include "base/table.h"

#include <csv.h>

struct table_reader {
    table_row_fn on_row;
    void *data;
    GPtrArray *fields;
    GStringChunk *strings;
    size_t rows;
    GError *error;
};

static void add_field(void *field, size_t length, void *data)
{
    struct table_reader *reader = data;
    if (reader->error)
        return;
    if (reader->fields->len == TABLE_MAX_FIELDS)
        error_input(&reader->error, "row %zu has more than %d fields", reader->rows + 1,
                    TABLE_MAX_FIELDS);
    g_ptr_array_add(reader->fields,
                    g_string_chunk_insert_len(reader->strings, field ? field : "", (gssize)length));
}

static void end_row(int terminator G_GNUC_UNUSED, void *data)
{
    struct table_reader *reader = data;
    if (!reader->error)
        reader->on_row((char **)reader->fields->pdata, reader->fields->len, reader->data,
                       &reader->error);
    reader->rows++;
    g_ptr_array_set_size(reader->fields, 0);
    g_string_chunk_clear(reader->strings);
}

static int nothing_is_space(unsigned char byte G_GNUC_UNUSED)
{
    return 0;
}

bool table_read(struct text csv, table_row_fn on_row, void *data, GError **error)
{
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1000);
    struct table_reader reader = {on_row, data, fields, strings, 0, NULL};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_space_func(&parser, nothing_is_space);
    csv_set_blk_size(&parser, 64 * 1024);

    bool parsed =
        csv_parse(&parser, csv.data, csv.length, add_field, end_row, &reader) == csv.length &&
        csv_fini(&parser, add_field, end_row, &reader) == 0;
    csv_free(&parser);
    if (reader.error) {
        g_propagate_error(error, reader.error);
        return false;
    }
    return parsed || error_input(error, "row %zu has a stray or unclosed quote", reader.rows + 1);
}

void table_append_row(GString *out, const char *const *fields, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const char *field = fields[i] ? fields[i] : "";
        if (i > 0)
            g_string_append_c(out, ',');
        if (!strpbrk(field, ",\"\r\n")) {
            g_string_append(out, field);
            continue;
        }
        size_t start = out->len;
        size_t length = strlen(field);
        size_t room = 2 * length + 2;
        g_string_set_size(out, start + room);
        g_string_truncate(out, start + csv_write(out->str + start, room, field, length));
    }
    g_string_append_c(out, '\n');
}

bool table_looks_like_formula(const char *text)
{
    return *text && strchr("=+-@\t\r", *text);
}

char *table_defuse(const char *text)
{
    return g_strconcat(table_looks_like_formula(text) ? "'" : "", text, NULL);
}
