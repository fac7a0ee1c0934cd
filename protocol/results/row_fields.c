#include "protocol/results/row_fields.h"

#define FIELDS_PER_SIDE (ROW_DIFF_OUTCOME - ROW_BASE_OUTCOME)

void row_to_fields(const struct row *row, GString *scratch, const char *fields[ROW_FIELD_COUNT])
{
    fields[ROW_CONTEXT] = row->context;
    fields[ROW_METHOD] = row->method;
    fields[ROW_TIER] = row->tier;
    fields[ROW_MINOPTS] = row->minopts ? "1" : "0";
    fields[ROW_STATUS] = status_name(row->status);
    fields[ROW_PATTERN] = row->pattern;
    fields[ROW_PATTERN_IS_WHOLE] = row->pattern_is_whole ? "1" : "0";

    size_t starts[SIDE_COUNT];
    g_string_truncate(scratch, 0);
    FOR_EACH_SIDE (side) {
        starts[side] = scratch->len;
        metrics_format(&row->sides[side].metrics, scratch);
        g_string_append_c(scratch, '\0');
    }
    FOR_EACH_SIDE (side) {
        const char **own = fields + side * FIELDS_PER_SIDE;
        own[ROW_BASE_OUTCOME] = outcome_name(row->sides[side].outcome);
        own[ROW_BASE_NOTE] = row->sides[side].note;
        own[ROW_BASE_METRICS] = scratch->str + starts[side];
    }
}

static const char *or_empty(const char *field)
{
    return field ? field : "";
}

static char *copy(const char *field)
{
    return field && *field ? g_utf8_make_valid(field, -1) : NULL;
}

bool row_from_fields(struct row *row, const char *const fields[ROW_FIELD_COUNT], GError **error)
{
    *row = (struct row){
        .context = copy(fields[ROW_CONTEXT]),
        .method = copy(fields[ROW_METHOD]),
        .tier = copy(fields[ROW_TIER]),
        .minopts = *or_empty(fields[ROW_MINOPTS]) == '1',
        .pattern = copy(fields[ROW_PATTERN]),
        .pattern_is_whole = *or_empty(fields[ROW_PATTERN_IS_WHOLE]) == '1',
    };
    bool valid = row->context && status_parse(or_empty(fields[ROW_STATUS]), &row->status);
    FOR_EACH_SIDE (side) {
        const char *const *own = fields + side * FIELDS_PER_SIDE;
        row->sides[side].note = copy(own[ROW_BASE_NOTE]);
        valid = valid &&
                outcome_parse(or_empty(own[ROW_BASE_OUTCOME]), &row->sides[side].outcome) &&
                metrics_parse(&row->sides[side].metrics, or_empty(own[ROW_BASE_METRICS]));
    }
    return valid || error_system(error, "a stored row is malformed");
}
