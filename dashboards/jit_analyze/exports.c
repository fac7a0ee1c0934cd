#include "dashboards/jit_analyze/exports.h"

#include <float.h>

#include "base/json.h"

struct measures {
    struct measure of[NAMED_METRIC_COUNT];
};

/* The formats cannot mark an estimate, so they hold one only where it was asked for by name. */
static struct measures measures_for(const struct deltas *deltas, unsigned count)
{
    struct measures measures;
    for (int i = 0; i < NAMED_METRIC_COUNT; i++)
        measures.of[i] = (struct measure){named_metrics[i].metric, false};
    for (unsigned i = 0; i < count; i++)
        measures.of[deltas[i].metric - named_metrics] = deltas[i].measure;
    return measures;
}

static char *whole_name(const struct method_delta *method)
{
    const struct row *row = &((const struct analysis_context *)method->contexts->pdata[0])->row;
    return row->tier ? g_strdup_printf("%s (%s)", row->method, row->tier) : g_strdup(row->method);
}

/* A spreadsheet would run text that starts like a formula. */
static void write_text_cell(FILE *out, const char *text)
{
    g_autofree char *cell = g_strdelimit(g_strdup(text), "\t\r\n", ' ');
    fprintf(out, "%s%s\t", *cell && strchr("=+-@\"", *cell) ? "'" : "", cell);
}

static void write_figure_cells(FILE *out, struct pair pair)
{
    if (!pair.known) {
        fputs("\t\t\t\t", out);
        return;
    }
    fprintf(out, "%s\t%s\t%s\t", fixed_format_exact(pair.base).text,
            fixed_format_exact(pair.diff).text, fixed_format_exact(pair_delta(pair)).text);
    struct percent change = percent_of_change(pair.base, pair.diff);
    if (change.known)
        fprintf(out, "%.*g", DBL_DIG, change.value / 100);
    fputc('\t', out);
}

static void write_tsv_table(FILE *out, const struct deltas *deltas, const struct measures *measures)
{
    fputs("File\tMethod", out);
    for (int i = 0; i < NAMED_METRIC_COUNT; i++) {
        const char *name = named_metrics[i].name;
        fprintf(out, "\tBase %s\tDiff %s\tDelta %s\tPercentage %s", name, name, name, name);
    }
    fputc('\n', out);
    for (unsigned i = 0; i < deltas->files->len; i++) {
        const GPtrArray *methods = g_array_index(deltas->files, struct file_delta, i).methods;
        for (unsigned j = 0; j < methods->len; j++) {
            const struct method_delta *method = methods->pdata[j];
            g_autofree char *name = whole_name(method);
            write_text_cell(out, method->file->names[SIDE_BASE]);
            write_text_cell(out, name);
            for (int k = 0; k < NAMED_METRIC_COUNT; k++)
                write_figure_cells(out, deltas_sum(method->contexts, measures->of[k]));
            fputc('\n', out);
        }
    }
}

void exports_write_tsv(FILE *out, const struct deltas *deltas, unsigned count)
{
    struct measures measures = measures_for(deltas, count);
    for (unsigned i = 0; i < count; i++)
        write_tsv_table(out, &deltas[i], &measures);
}

static json_t *figure_to_json(const struct named_metric *metric, struct measure measure,
                              fixed value)
{
    json_t *number = value % FIXED_ONE == 0 && ABS(value / FIXED_ONE) < INT64_MAX
                         ? json_integer((json_int_t)(value / FIXED_ONE))
                         : json_real(fixed_to_double(value));
    return json_pack("{ss ss ss sb ss so sb}", "Name", metric->name, "DisplayName", metric->title,
                     "Unit", metric->unit, "LowerIsBetter", true, "ValueString",
                     named_metric_format(metric, value).text, "Value", number, "Estimated",
                     measure.estimated);
}

/* Adds baseMetrics, diffMetrics and deltaMetrics, each with the metrics that are known. */
static void add_figures(json_t *object, const GPtrArray *contexts, const struct measures *measures)
{
    static const char *const keys[] = {"baseMetrics", "diffMetrics", "deltaMetrics"};
    json_t *lists[] = {json_array(), json_array(), json_array()};
    for (int i = 0; i < NAMED_METRIC_COUNT; i++) {
        struct pair pair = deltas_sum(contexts, measures->of[i]);
        fixed values[] = {pair.base, pair.diff, pair_delta(pair)};
        for (size_t j = 0; j < G_N_ELEMENTS(keys) && pair.known; j++)
            json_array_append_new(lists[j],
                                  figure_to_json(&named_metrics[i], measures->of[i], values[j]));
    }
    for (size_t j = 0; j < G_N_ELEMENTS(keys); j++)
        json_object_set_new(object, keys[j], json_pack("{so}", "metrics", lists[j]));
}

static json_t *offsets_to_json(const struct method_delta *method, enum side side)
{
    json_t *offsets = json_array();
    for (unsigned i = 0; i < method->contexts->len; i++) {
        const struct analysis_context *context = method->contexts->pdata[i];
        if (context->places[side].ordinal)
            json_array_append_new(offsets,
                                  json_integer((json_int_t)context->places[side].line - 1));
    }
    return offsets;
}

/* A file can have a hundred thousand methods, so they are written one at a time. */
static void write_file(FILE *out, const struct deltas *deltas, const struct file_delta *file,
                       const struct measures *measures)
{
    const size_t flags = JSON_REAL_PRECISION(DBL_DIG);
    json_auto_t *head = json_pack(
        "{ss ss ss si si si}", "metric", deltas->metric->name, "baseName",
        file->file->names[SIDE_BASE], "diffName", file->file->names[SIDE_DIFF], "methodsInBoth",
        file->methods_in_both, "reconciledCountBase", file->unique_methods[SIDE_BASE],
        "reconciledCountDiff", file->unique_methods[SIDE_DIFF]);
    add_figures(head, file->contexts, measures);
    fputs("\n  {", out);
    json_dumpf(head, out, flags | JSON_EMBED);
    fputs(", \"methodDeltaList\": [", out);
    for (unsigned i = 0; i < file->methods->len; i++) {
        const struct method_delta *method = file->methods->pdata[i];
        g_autofree char *name = whole_name(method);
        json_auto_t *entry =
            json_pack("{ss so so}", "name", name, "baseOffsets", offsets_to_json(method, SIDE_BASE),
                      "diffOffsets", offsets_to_json(method, SIDE_DIFF));
        add_figures(entry, method->contexts, measures);
        fputs(i ? ",\n    " : "\n    ", out);
        json_dumpf(entry, out, flags);
    }
    fputs("]}", out);
}

void exports_write_json(FILE *out, const struct deltas *deltas, unsigned count)
{
    struct measures measures = measures_for(deltas, count);
    const char *separator = "";
    fputc('[', out);
    for (unsigned i = 0; i < count; i++) {
        for (unsigned j = 0; j < deltas[i].files->len; j++) {
            const struct file_delta *file = &g_array_index(deltas[i].files, struct file_delta, j);
            if (file->methods->len == 0 && !deltas_file_moved(file))
                continue;
            fputs(separator, out);
            write_file(out, &deltas[i], file, &measures);
            separator = ",";
        }
    }
    fputs("\n]\n", out);
}
