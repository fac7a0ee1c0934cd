#include "protocol/results/timings.h"

#include "base/frame.h"
#include "base/json.h"
#include "base/table.h"

#define FRAME_MAX_BYTES ((uint64_t)2 << 30)

/* The last three come once for each side. */
enum field {
    FIELD_CONTEXT,
    FIELD_METHOD,
    FIELD_MINOPTS,
    FIELD_OUTCOME,
    FIELD_NOTE,
    FIELD_FIGURES
};

#define FIELDS_PER_SIDE 3
#define FIELD_COUNT (FIELD_OUTCOME + SIDE_COUNT * FIELDS_PER_SIDE)

static void append_context(GString *csv, const struct row *row)
{
    const char *fields[FIELD_COUNT] = {row->context, row->method, row->minopts ? "1" : "0"};
    GString *figures[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        const char **own = fields + side * FIELDS_PER_SIDE;
        metrics_format(&row->sides[side].metrics, figures[side] = g_string_new(NULL));
        own[FIELD_OUTCOME] = outcome_name(row->sides[side].outcome);
        own[FIELD_NOTE] = row->sides[side].note;
        own[FIELD_FIGURES] = figures[side]->str;
    }
    table_append_row(csv, fields, FIELD_COUNT);
    FOR_EACH_SIDE (side)
        g_string_free(figures[side], TRUE);
}

GBytes *timings_write(const GPtrArray *contexts, json_t *costs, const char *death)
{
    json_auto_t *head = json_pack("{si sO* so}", "format", TIMINGS_FORMAT, "costs", costs, "death",
                                  json_from_string(death));
    g_autofree char *head_text = json_to_text(head);
    g_autoptr(GString) csv = g_string_new(NULL);
    for (unsigned i = 0; i < contexts->len; i++)
        append_context(csv, contexts->pdata[i]);
    GString *file = g_string_new(NULL);
    frame_append(file, text_of(head_text));
    frame_append(file, (struct text){csv->str, csv->len});
    return g_string_free_to_bytes(file);
}

static char *text_or_null(const char *field)
{
    return *field ? g_utf8_make_valid(field, -1) : NULL;
}

static bool read_context(char **fields, unsigned count, void *contexts, GError **error)
{
    if (count != FIELD_COUNT || !*fields[FIELD_CONTEXT])
        return error_system(error, "a row of timings is malformed");
    struct row row = {.context = text_or_null(fields[FIELD_CONTEXT]),
                      .method = text_or_null(fields[FIELD_METHOD]),
                      .minopts = g_str_equal(fields[FIELD_MINOPTS], "1")};
    bool is_valid = true;
    FOR_EACH_SIDE (side) {
        char **own = fields + side * FIELDS_PER_SIDE;
        row.sides[side].note = text_or_null(own[FIELD_NOTE]);
        is_valid = is_valid && outcome_parse(own[FIELD_OUTCOME], &row.sides[side].outcome) &&
                   metrics_parse(&row.sides[side].metrics, own[FIELD_FIGURES]);
    }
    g_array_append_val(contexts, row);
    return is_valid || error_system(error, "the timings of context %s are malformed", row.context);
}

bool timings_read(struct timings *timings, struct text file, GError **error)
{
    *timings = (struct timings){.contexts = g_array_new(FALSE, FALSE, sizeof(struct row))};
    g_array_set_clear_func(timings->contexts, (GDestroyNotify)row_fini);
    g_autoptr(GBytes) head_text = frame_read(&file, FRAME_MAX_BYTES, error);
    json_auto_t *head = head_text ? json_from_text(text_of_bytes(head_text), error) : NULL;
    if (!head)
        return false;
    if (json_integer_value(json_object_get(head, "format")) != TIMINGS_FORMAT)
        return error_system(error, "a file of timings is not of format %d", TIMINGS_FORMAT);
    timings->costs = json_incref(json_object_get(head, "costs"));
    timings->death = json_copy_string(head, "death");
    g_autoptr(GBytes) csv = frame_read(&file, FRAME_MAX_BYTES, error);
    return csv && table_read(text_of_bytes(csv), read_context, timings->contexts, error);
}

void timings_fini(struct timings *timings)
{
    g_array_unref(timings->contexts);
    json_decref(timings->costs);
    g_free(timings->death);
}
