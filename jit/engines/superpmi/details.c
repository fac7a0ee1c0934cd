#include "jit/engines/superpmi/details.h"

#include "base/table.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum column_kind {
    COLUMN_OTHER,
    COLUMN_CONTEXT,
    COLUMN_METHOD,
    COLUMN_TIER,
    COLUMN_MINOPTS,
    COLUMN_HAS_DIFF,
    COLUMN_RESULT,
    COLUMN_SIZE,     /* superpmi's own measure, in release 9 */
    COLUMN_EXECUTED, /* 0 unless it ran under Pin */
    COLUMN_METRIC,   /* reported by the JIT */
};

struct column {
    enum column_kind kind;
    enum side side;
    const char *metric;
};

struct reader {
    unsigned jit_count;
    GArray *columns;
    struct row row;
    bool has_diff;
    bool whole;                          /* the line had every field, and each made sense */
    struct metrics reported[SIDE_COUNT]; /* from COLUMN_METRIC */
    bool any_reported[SIDE_COUNT];       /* one of them was not 0 */
};

static const struct {
    const char *name;
    bool sided;
    struct column column;
} known_columns[] = {
    {"Context", false, {.kind = COLUMN_CONTEXT}},
    {"Context size", false, {.kind = COLUMN_OTHER}},
    {"Method full name", false, {.kind = COLUMN_METHOD}},
    {"Tier name", false, {.kind = COLUMN_TIER}},
    {"MinOpts", false, {.kind = COLUMN_MINOPTS}},
    {"Has diff", false, {.kind = COLUMN_HAS_DIFF}},
    {"Result", true, {.kind = COLUMN_RESULT}},
    {"Size", true, {.kind = COLUMN_SIZE, .metric = METRIC_BYTES}},
    {"Instructions", true, {.kind = COLUMN_EXECUTED, .metric = METRIC_JIT_INSTRUCTIONS}},
    {"ActualCodeBytes", true, {.kind = COLUMN_METRIC, .metric = METRIC_BYTES}},
    {"PerfScore", true, {.kind = COLUMN_METRIC, .metric = METRIC_PERFSCORE}},
};

static struct column column_named(const char *name, unsigned jit_count)
{
    bool prefixed = g_str_has_prefix(name, "Base ") || g_str_has_prefix(name, "Diff ");
    bool sided = prefixed == (jit_count == SIDE_COUNT);
    enum side side = prefixed && *name == 'D' ? SIDE_DIFF : SIDE_BASE;
    const char *bare = prefixed ? name + strlen("Base ") : name;

    for (size_t i = 0; i < G_N_ELEMENTS(known_columns); i++) {
        struct column column = known_columns[i].column;
        column.side = side;
        if (g_ascii_strcasecmp(bare, known_columns[i].name) == 0 &&
            (known_columns[i].sided ? sided : !prefixed))
            return column;
    }
    if (sided && metric_name_is_valid(bare))
        return (struct column){COLUMN_METRIC, side, g_intern_string(bare)};
    return (struct column){.kind = COLUMN_OTHER};
}

static bool has_column(const struct reader *reader, enum column_kind kind, enum side side)
{
    for (unsigned i = 0; i < reader->columns->len; i++) {
        const struct column *column = &g_array_index(reader->columns, struct column, i);
        if (column->kind == kind && column->side == side)
            return true;
    }
    return false;
}

static bool read_header(char **fields, unsigned count, void *data, GError **error)
{
    struct reader *reader = data;
    if (count > METRICS_MAX_FIGURES)
        return error_input(error, "it has more than %d columns", METRICS_MAX_FIGURES);
    for (unsigned i = 0; i < count; i++) {
        struct column column = column_named(fields[i], reader->jit_count);
        g_array_append_val(reader->columns, column);
    }
    if (!has_column(reader, COLUMN_CONTEXT, SIDE_BASE))
        return error_input(error, "its first line has no column 'Context'; a -details file is "
                                  "UTF-8, with commas between the columns");
    if (!has_column(reader, COLUMN_RESULT, SIDE_BASE) ||
        (reader->jit_count == SIDE_COUNT && (!has_column(reader, COLUMN_RESULT, SIDE_DIFF) ||
                                             !has_column(reader, COLUMN_HAS_DIFF, SIDE_BASE))))
        return error_input(error, "it lacks the columns that 'superpmi %s-details' writes: %s",
                           reader->jit_count == SIDE_COUNT ? "-a " : "",
                           reader->jit_count == SIDE_COUNT ? "Base result, Diff result, Has diff"
                                                           : "Result");
    return true;
}

/* Spreadsheets save True as TRUE. */
static bool read_flag(const char *field, bool *flag)
{
    *flag = g_ascii_strcasecmp(field, "True") == 0;
    return *flag || g_ascii_strcasecmp(field, "False") == 0;
}

static bool read_result(const char *field, struct row_side *side)
{
    side->outcome = g_str_equal(field, "Success") ? OUTCOME_COMPILED
                    : g_str_equal(field, "Miss")  ? OUTCOME_MISSED
                                                  : OUTCOME_ERROR;
    return side->outcome != OUTCOME_ERROR || g_str_equal(field, "Error");
}

static bool read_figure(struct reader *reader, const struct column *column, const char *field)
{
    fixed value;
    /* A score that overflowed is printed as "inf" or "nan". It stays unknown. */
    if (!fixed_parse(text_of(field), &value))
        return g_str_has_suffix(field, "nan") || g_str_has_suffix(field, "inf");
    value = CLAMP(value, -FIXED_FIGURE_MAX, FIXED_FIGURE_MAX);
    if (column->kind == COLUMN_METRIC) {
        metrics_set(&reader->reported[column->side], column->metric, value, false);
        reader->any_reported[column->side] |= value != 0;
    } else if (column->kind == COLUMN_SIZE || value != 0) {
        metrics_set(&reader->row.sides[column->side].metrics, column->metric, value, false);
    }
    return true;
}

static bool read_text(const char *field, char **text)
{
    g_free(*text);
    *text = *field ? g_utf8_make_valid(field, -1) : NULL;
    return true;
}

static bool read_field(struct reader *reader, const struct column *column, const char *field)
{
    struct row *row = &reader->row;
    switch (column->kind) {
    case COLUMN_OTHER:
        return true;
    case COLUMN_CONTEXT:
        return g_ascii_string_to_unsigned(field, 10, 1, G_MAXINT32, NULL, ERROR_NOT_NEEDED) &&
               read_text(field, &row->context);
    case COLUMN_METHOD:
        return read_text(field, &row->method);
    case COLUMN_TIER:
        return read_text(field, &row->tier);
    case COLUMN_MINOPTS:
        return read_flag(field, &row->minopts);
    case COLUMN_HAS_DIFF:
        return read_flag(field, &reader->has_diff);
    case COLUMN_RESULT:
        return read_result(field, &row->sides[column->side]);
    default:
        return read_figure(reader, column, field);
    }
}

static bool read_fields(char **fields, unsigned count, void *data, GError **error G_GNUC_UNUSED)
{
    struct reader *reader = data;
    reader->whole = count == reader->columns->len;
    for (unsigned i = 0; reader->whole && i < count; i++)
        reader->whole =
            read_field(reader, &g_array_index(reader->columns, struct column, i), fields[i]);
    return true;
}

/* A Release JIT reports no method name, and few counters or none. superpmi writes 0 for those
 * that it was not told, and such a 0 must not pass for a measurement. */
static void settle_side(struct reader *reader, enum side side)
{
    struct row_side *result = &reader->row.sides[side];
    bool is_checked = reader->row.method != NULL;
    const struct metrics *reported = &reader->reported[side];
    for (unsigned i = 0; (is_checked || reader->any_reported[side]) && i < reported->count; i++) {
        const struct figure *figure = &reported->figures[i];
        if (is_checked || figure->value != 0 || !g_str_equal(figure->metric, METRIC_PERFSCORE))
            metrics_set(&result->metrics, figure->metric, figure->value, false);
    }
    if (result->outcome != OUTCOME_COMPILED)
        metrics_fini(&result->metrics);
    if (result->outcome == OUTCOME_ERROR)
        result->note = g_strdup("superpmi reported an error");
}

static void make_torn_row(struct row *row, struct text line, size_t line_number)
{
    row_fini(row);
    size_t digits = 0;
    while (digits < line.length && g_ascii_isdigit(line.data[digits]))
        digits++;
    bool numbered = digits > 0 && text_starts_with(text_after(line, digits), ",");
    row->context =
        numbered ? g_strndup(line.data, digits) : g_strdup_printf("line %zu", line_number);
    FOR_EACH_SIDE (side) {
        row->sides[side].outcome = OUTCOME_DAMAGED;
        row->sides[side].note =
            g_strdup_printf("line %zu of the -details file is torn", line_number);
    }
}

/* Each line is parsed alone, so that a quote left open by a crash spoils only its own row. */
static void read_line(struct reader *reader, struct text line, size_t line_number)
{
    reader->whole = false;
    bool whole = table_read(line, read_fields, reader, ERROR_NOT_NEEDED) && reader->whole;
    FOR_EACH_SIDE (side) {
        if (whole)
            settle_side(reader, side);
        metrics_fini(&reader->reported[side]);
        reader->any_reported[side] = false;
    }
    if (!whole)
        make_torn_row(&reader->row, line, line_number);
    row_set_status(&reader->row, reader->has_diff ? STATUS_CHANGED : STATUS_SAME);
}

bool details_read(struct text csv, unsigned jit_count, details_row_fn on_row, void *data,
                  GError **error)
{
    if (text_starts_with(csv, BYTE_ORDER_MARK))
        csv = text_after(csv, strlen(BYTE_ORDER_MARK));
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(struct column));
    struct reader reader = {.jit_count = jit_count, .columns = columns};

    struct text line;
    for (size_t line_number = 1; text_next_line(&csv, &line); line_number++) {
        if (line.length == 0)
            continue;
        if (columns->len == 0) {
            if (!table_read(line, read_header, &reader, error))
                return false;
            continue;
        }
        read_line(&reader, line, line_number);
        bool go_on = on_row(&reader.row, data, error);
        row_fini(&reader.row);
        if (!go_on)
            return false;
    }
    return columns->len > 0 || error_input(error, "it is empty");
}

unsigned details_row_number(const struct row *row, unsigned count)
{
    guint64 number = g_ascii_strtoull(row->context, NULL, 10);
    return number <= count ? (unsigned)number : 0;
}
