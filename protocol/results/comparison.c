#include "protocol/results/comparison.h"

#include "base/frame.h"
#include "base/json.h"
#include "base/table.h"
#include "protocol/blobs/blobs.h"

#define HEAD_MAX_BYTES ((uint64_t)64 << 20)
#define ROWS_MAX_BYTES ((uint64_t)2 << 30)

struct comparison_writer {
    struct summary *summary;
    json_t *notices;
    GString *not_same;
    GString *all;
    GString *scratch;
    json_t *costs;
};

struct row_reader {
    comparison_wants_fn wants;
    row_fn on_row;
    void *data;
    GArray *kept; /* if set, it takes the rows in place of on_row */
};

struct comparison_writer *comparison_writer_new(void)
{
    struct comparison_writer *writer = g_new(struct comparison_writer, 1);
    *writer = (struct comparison_writer){summary_new(),      json_array(),       g_string_new(NULL),
                                         g_string_new(NULL), g_string_new(NULL), NULL};
    return writer;
}

void comparison_writer_add_row(struct comparison_writer *writer, const struct row *row)
{
    summary_add_row(writer->summary, row);
    const char *fields[ROW_FIELD_COUNT];
    row_to_fields(row, writer->scratch, fields);
    size_t start = writer->all->len;
    table_append_row(writer->all, fields, ROW_FIELD_COUNT);
    if (row->status != STATUS_SAME)
        g_string_append(writer->not_same, writer->all->str + start);
}

void comparison_writer_add_notice(struct comparison_writer *writer, enum notice_kind kind,
                                  const char *text)
{
    json_array_append_new(writer->notices, notice_to_json(kind, text));
}

void comparison_writer_add_run_notice(struct comparison_writer *writer, enum notice_kind kind,
                                      const char *text)
{
    json_t *notice = notice_to_json(kind, text);
    json_object_set_new(notice, "of_run", json_true());
    json_array_append_new(writer->notices, notice);
}

bool comparison_notice_is_of_run(const json_t *notice)
{
    return json_is_true(json_object_get(notice, "of_run"));
}

void comparison_writer_set_costs(struct comparison_writer *writer, json_t *costs)
{
    json_decref(writer->costs);
    writer->costs = costs;
}

GBytes *comparison_writer_bytes(const struct comparison_writer *writer)
{
    json_auto_t *head = json_pack("{si so sO sO*}", "format", COMPARISON_FORMAT, "summary",
                                  summary_to_json(writer->summary), "notices", writer->notices,
                                  "costs", writer->costs);
    g_autofree char *head_text = json_to_text(head);
    GString *out = g_string_new(NULL);
    frame_append(out, text_of(head_text));
    frame_append(out, (struct text){writer->not_same->str, writer->not_same->len});
    frame_append(out, (struct text){writer->all->str, writer->all->len});
    return g_string_free_to_bytes(out);
}

void comparison_writer_free(struct comparison_writer *writer)
{
    if (!writer)
        return;
    summary_free(writer->summary);
    json_decref(writer->notices);
    json_decref(writer->costs);
    g_string_free(writer->not_same, TRUE);
    g_string_free(writer->all, TRUE);
    g_string_free(writer->scratch, TRUE);
    g_free(writer);
}

struct comparison_head *comparison_read_head(struct text file, GError **error)
{
    g_autoptr(GBytes) text = frame_read(&file, HEAD_MAX_BYTES, error);
    json_auto_t *head = text ? json_from_text(text_of_bytes(text), error) : NULL;
    if (!head)
        return NULL;
    if (json_integer_value(json_object_get(head, "format")) != COMPARISON_FORMAT) {
        error_system(error, "a comparison is not of format %d", COMPARISON_FORMAT);
        return NULL;
    }
    struct summary *summary = summary_from_json(json_object_get(head, "summary"), error);
    if (!summary)
        return NULL;
    struct comparison_head parsed = {summary, json_incref(json_object_get(head, "notices")),
                                     json_incref(json_object_get(head, "costs"))};
    return g_memdup2(&parsed, sizeof parsed);
}

void comparison_head_free(struct comparison_head *head)
{
    if (!head)
        return;
    summary_free(head->summary);
    json_decref(head->notices);
    json_decref(head->costs);
    g_free(head);
}

static bool read_row(char **fields, unsigned count, void *data, GError **error)
{
    const struct row_reader *reader = data;
    if (count != ROW_FIELD_COUNT)
        return error_system(error, "a row of a comparison has %u fields", count);
    struct row row = {.context = fields[ROW_CONTEXT],
                      .method = *fields[ROW_METHOD] ? fields[ROW_METHOD] : NULL,
                      .tier = *fields[ROW_TIER] ? fields[ROW_TIER] : NULL};
    if (reader->wants && !reader->wants(&row, reader->data))
        return true;
    bool read = row_from_fields(&row, (const char *const *)fields, error);
    if (read && reader->kept) {
        g_array_append_val(reader->kept, row);
        return true;
    }
    read = read && reader->on_row(&row, reader->data, error);
    row_fini(&row);
    return read;
}

static bool read_rows(struct text file, enum comparison_rows which, struct row_reader reader,
                      GError **error)
{
    int frames_before = which == ROWS_ALL ? 2 : 1;
    for (int i = 0; i < frames_before; i++)
        if (!frame_skip(&file, error))
            return false;
    g_autoptr(GBytes) rows = frame_read(&file, ROWS_MAX_BYTES, error);
    return rows && table_read(text_of_bytes(rows), read_row, &reader, error);
}

GArray *comparison_parse_rows(struct text file, enum comparison_rows which, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    g_array_set_clear_func(rows, (GDestroyNotify)row_fini);
    return read_rows(file, which, (struct row_reader){.kept = rows}, error) ? g_steal_pointer(&rows)
                                                                            : NULL;
}

bool comparison_read_rows(struct text file, enum comparison_rows which, row_fn on_row, void *data,
                          GError **error)
{
    return comparison_read_wanted_rows(file, which, NULL, on_row, data, error);
}

bool comparison_read_wanted_rows(struct text file, enum comparison_rows which,
                                 comparison_wants_fn wants, row_fn on_row, void *data,
                                 GError **error)
{
    return read_rows(file, which, (struct row_reader){wants, on_row, data, NULL}, error);
}
