#include "dashboards/data/bench_data.h"

#include "base/json.h"
#include "base/table.h"
#include "dashboards/data/report_json.h"

#define CSV_DIGITS "%.6g"

static const char *const columns[] = {
    "benchmark",      "status",          "ratio",     "ratio_low", "ratio_high",
    "base_allocated", "diff_allocated",  "base_ns",   "diff_ns",   "allocation_change",
    "rounds",         "changed_methods", "processor", "reason"};

static json_t *positive_or_null(double value)
{
    return value > 0 ? json_real(value) : json_null();
}

static json_t *bytes_or_null(int64_t bytes)
{
    return bytes >= 0 ? json_integer(bytes) : json_null();
}

/* An object with a key for each column. */
static json_t *figures_to_json(const struct bench_entry *entry)
{
    const struct benchmark *result = &entry->result;
    struct benchmark_side base = benchmark_side_of(result, SIDE_BASE);
    struct benchmark_side diff = benchmark_side_of(result, SIDE_DIFF);
    json_t *values[G_N_ELEMENTS(columns)] = {
        json_from_string(entry->name),
        json_string(benchmark_status_name(result->status)),
        positive_or_null(result->ratio.estimate),
        positive_or_null(result->ratio.low),
        positive_or_null(result->ratio.high),
        bytes_or_null(base.allocated),
        bytes_or_null(diff.allocated),
        positive_or_null(base.ns),
        positive_or_null(diff.ns),
        base.allocated >= 0 ? json_integer(benchmark_allocation_change(result)) : json_null(),
        json_integer(result->rounds->len),
        json_integer((json_int_t)entry->changed_count),
        json_from_string(result->processor),
        json_from_string(result->reason),
    };
    json_t *json = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        json_object_set_new(json, columns[i], values[i]);
    return json;
}

static json_t *entry_to_json(const struct bench_entry *entry)
{
    json_t *rounds = json_array();
    for (unsigned i = 0; i < entry->result.rounds->len; i++) {
        const struct round *round = &g_array_index(entry->result.rounds, struct round, i);
        json_array_append_new(rounds, json_pack("{sf sf so so}", "base_ns", round->ns[SIDE_BASE],
                                                "diff_ns", round->ns[SIDE_DIFF], "base_allocated",
                                                bytes_or_null(round->allocated[SIDE_BASE]),
                                                "diff_allocated",
                                                bytes_or_null(round->allocated[SIDE_DIFF])));
    }
    json_t *methods = json_array();
    for (unsigned i = 0; i < entry->changed.count; i++) {
        json_t *method = report_kept_to_json(entry->changed.entries[i].kept);
        json_object_set_new(method, "hunks", json_from_string(entry->diffs[i]));
        json_array_append_new(methods, method);
    }
    json_t *json = figures_to_json(entry);
    json_object_update_new(json, json_pack("{ss so so}", "target", entry->target, "samples", rounds,
                                           "methods", methods));
    return json;
}

void bench_extend_json(const struct report *report, json_t *json)
{
    const struct bench *bench = report->own;
    json_t *counts = json_object();
    for (enum benchmark_status status = 0; status < BENCHMARK_UNTIMED; status++)
        json_object_set_new(counts, benchmark_status_name(status),
                            json_integer(bench->counts[status]));
    json_t *entries = json_array();
    for (unsigned i = 0; i < bench->entries->len; i++)
        json_array_append_new(entries, entry_to_json(bench->entries->pdata[i]));
    g_autofree char *title = bench_describe(report);
    json_object_update_new(json, json_pack("{ss s{sf so so}}", "title", title, "bench",
                                           "threshold_percent", bench->threshold_percent, "counts",
                                           counts, "benchmarks", entries));
}

static char *csv_field(const json_t *value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (json_is_real(value))
        return g_strdup(g_ascii_formatd(digits, sizeof digits, CSV_DIGITS, json_real_value(value)));
    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    return table_defuse(json_is_string(value) ? json_string_value(value) : "");
}

char *bench_to_csv(const struct report *report)
{
    const struct bench *bench = report->own;
    GString *csv = g_string_new(NULL);
    table_append_row(csv, columns, G_N_ELEMENTS(columns));
    for (unsigned i = 0; i < bench->entries->len; i++) {
        json_auto_t *figures = figures_to_json(bench->entries->pdata[i]);
        g_auto(GStrv) fields = g_new0(char *, G_N_ELEMENTS(columns) + 1);
        for (size_t j = 0; j < G_N_ELEMENTS(columns); j++)
            fields[j] = csv_field(json_object_get(figures, columns[j]));
        table_append_row(csv, (const char *const *)fields, G_N_ELEMENTS(columns));
    }
    return g_string_free(csv, FALSE);
}
