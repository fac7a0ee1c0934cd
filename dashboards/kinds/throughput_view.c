#include "dashboards/kinds/throughput_view.h"

#include <math.h>

#include "base/json.h"
#include "base/printable.h"
#include "dashboards/data/report_json.h"
#include "dashboards/markdown/sections.h"
#include "dashboards/tables/row_list.h"

#define NOTICES_LISTED 20

static const struct throughput_part *part_at(const struct throughput *throughput, unsigned index)
{
    return &g_array_index(throughput->parts, struct throughput_part, index);
}

static double change_percent(const struct cost *cost)
{
    return 100 * (cost->sums[SIDE_DIFF] / cost->sums[SIDE_BASE] - 1);
}

static double noise_percent(const struct cost *cost)
{
    return 100 * sqrt(cost->noise_squared) / cost->sums[SIDE_BASE];
}

static const char *verdict_of_cost(const struct cost *cost)
{
    double change = change_percent(cost);
    if (fabs(change) <= noise_percent(cost))
        return noise_percent(cost) > 0 ? "within the noise" : "same";
    return change > 0 ? "slower" : "faster";
}

static void add_total(struct text_table *table, const struct throughput_part *part)
{
    static const char *const names[COST_KIND_COUNT + 1] = {
        "JIT instructions", "engine instructions", "JIT time", "engine time", "not measured"};
    enum cost_kind kind = throughput_cost_kind(part);
    const struct cost *cost = kind < COST_KIND_COUNT ? &part->costs[kind] : NULL;
    struct sums memory =
        part->memory_metric ? throughput_sums(part, part->memory_metric) : (struct sums){0};
    const struct summary *summary = part->collection->summary;
    text_table_add(
        table,
        (const char *[]){
            part->target->name, part->collection->name,
            short_text_printf(
                "%s of %s", format_count(summary_compared_count(summary, SCOPE_ALL, OPTS_ALL)).text,
                format_count(summary_context_count(summary)).text)
                .text,
            memory.count ? row_list_change((struct measure){part->memory_metric, false},
                                           memory.base, memory.diff)
                               .text
                         : "n/a",
            names[kind],
            format_percent((struct percent){cost, cost ? change_percent(cost) : 0}).text,
            cost ? short_text_printf("%s%%",
                                     fixed_format(fixed_from_double(noise_percent(cost)), 2).text)
                       .text
                 : "n/a",
            cost ? verdict_of_cost(cost) : ""});
}

static struct text_table *totals_grid(const struct throughput *throughput)
{
    struct text_table *table = text_table_new(
        "Target|Collection|>Contexts|>Bytes allocated|Cost in|>Change|>Noise|Verdict");
    for (unsigned i = 0; i < throughput->parts->len; i++)
        add_total(table, part_at(throughput, i));
    return table;
}

static void append_notices(GString *out, const char *label, const GPtrArray *notices)
{
    for (unsigned i = 0; i < MIN(notices->len, NOTICES_LISTED); i++) {
        g_autofree char *text = printable(notices->pdata[i]);
        g_string_append_printf(out, "%s: %s\n", label, text);
    }
}

char *throughput_view_text(const struct throughput *throughput)
{
    const struct report *report = throughput->report;
    GString *out = g_string_new(report_is_partial(report) ? "Partial results.\n" : "");
    append_notices(out, "failed", report->notices[NOTICE_FAILURE]);
    uint64_t failed = report_status_count(report, STATUS_FAILED);
    if (failed)
        g_string_append_printf(out, "failed: %s, left out\n",
                               format_count_of(failed, "context").text);
    struct text_table *table = totals_grid(throughput);
    text_table_append_text(table, out);
    text_table_free(table);
    append_notices(out, "gate held", report->notices[NOTICE_GATE_HELD]);
    append_notices(out, "gate crossed", report->notices[NOTICE_GATE_CROSSED]);
    return g_string_free(out, FALSE);
}

static fixed figure_of(const struct row *row, enum side side, const char *metric)
{
    const struct figure *figure = metrics_find(&row->sides[side].metrics, metric);
    return figure ? figure->value : 0;
}

static fixed spread_of(const struct row *row)
{
    return MAX(figure_of(row, SIDE_BASE, METRIC_JIT_CYCLES_SPREAD),
               figure_of(row, SIDE_DIFF, METRIC_JIT_CYCLES_SPREAD));
}

static void add_worst(struct markdown *md, const struct ranking *ranking, const char *metric)
{
    if (ranking->count == 0)
        return;
    bool is_time = g_str_equal(metric, cost_metric(COST_JIT_CYCLES));
    struct text_table *table =
        text_table_new(is_time ? "Context|Method|>Base|>Change|>Spread of rounds"
                               : "Context|Method|>Base|>Change");
    for (unsigned i = 0; i < ranking->count; i++) {
        const struct row *row = &ranking->entries[i].kept->row;
        fixed base = figure_of(row, SIDE_BASE, metric);
        struct short_text change = row_list_change((struct measure){metric, false}, base,
                                                   figure_of(row, SIDE_DIFF, metric));
        text_table_add(table,
                       (const char *[]){row->context, row->method, format_amount(base, metric).text,
                                        change.text, format_amount(spread_of(row), metric).text});
    }
    markdown_printf(md, "The contexts in which `%s` rose most:\n\n", metric);
    text_table_append_markdown(table, md);
    text_table_free(table);
}

static bool is_memory(const char *metric)
{
    return g_str_has_prefix(metric, "memory") && !g_str_equal(metric, METRIC_MEMORY_LARGEST);
}

static void add_memory(struct markdown *md, const struct throughput_part *part)
{
    struct text_table *table = text_table_new("Memory|>Base|>Diff|>Change");
    const struct summary *summary = part->collection->summary;
    for (unsigned i = 0; i < summary->tallies->len; i++) {
        struct measure measure = summary_measure(summary, i);
        struct sums sums = throughput_sums(part, measure.metric);
        bool is_kind = g_str_has_prefix(measure.metric, METRIC_MEMORY_PREFIX);
        if (is_memory(measure.metric) && sums.count && (!is_kind || sums_delta(sums) != 0))
            text_table_add(table, (const char *[]){
                                      measure.metric, format_amount(sums.base, measure.metric).text,
                                      format_amount(sums.diff, measure.metric).text,
                                      row_list_change(measure, sums.base, sums.diff).text});
    }
    text_table_append_markdown(table, md);
    text_table_free(table);
}

char *throughput_view_markdown(const struct throughput *throughput)
{
    const struct report *report = throughput->report;
    struct markdown md = {g_string_new(NULL), false};
    markdown_printf(&md, "# JIT throughput and memory%s\n\n",
                    report_is_partial(report) ? " (partial)" : "");
    section_failures(&md, report, NOTICES_LISTED);
    section_notices(&md, report, NOTICE_GATE_CROSSED, NOTICES_LISTED);
    struct text_table *table = totals_grid(throughput);
    text_table_append_markdown(table, &md);
    text_table_free(table);
    markdown_printf(&md,
                    "Costs are the cheapest of %s. The noise is the half-width of the change's "
                    "95%% interval. Memory is listed by kind where the JIT gives that and it "
                    "moved.\n\n",
                    format_count_of(throughput->rounds, "round").text);
    section_notices(&md, report, NOTICE_WARNING, NOTICES_LISTED);
    section_notices(&md, report, NOTICE_GATE_HELD, NOTICES_LISTED);
    section_jits(&md, report);
    for (unsigned i = 0; i < throughput->parts->len; i++) {
        const struct throughput_part *part = part_at(throughput, i);
        markdown_printf(&md, "## %s, ", part->target->name);
        markdown_text(&md, part->collection->name);
        markdown_printf(&md, "\n\n");
        add_worst(&md, &part->costliest, part->context_cost_metric);
        add_worst(&md, &part->hungriest, part->memory_metric);
        add_memory(&md, part);
    }
    return g_string_free(md.out, FALSE);
}

static json_t *pair_json(const char *metric, fixed base, fixed diff)
{
    return json_pack("{ss so so}", "metric", metric, "base", report_number_to_json(base), "diff",
                     report_number_to_json(diff));
}

static json_t *worst_json(const struct ranking *ranking, const char *metric)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < ranking->count; i++) {
        const struct row *row = &ranking->entries[i].kept->row;
        json_t *json =
            pair_json(metric, figure_of(row, SIDE_BASE, metric), figure_of(row, SIDE_DIFF, metric));
        json_object_set_new(json, "context", json_from_string(row->context));
        json_object_set_new(json, "method", json_from_string(row->method));
        json_array_append_new(list, json);
    }
    return list;
}

static json_t *part_json(const struct throughput_part *part)
{
    json_t *costs = json_array();
    for (enum cost_kind kind = throughput_cost_kind(part); kind < COST_KIND_COUNT; kind++) {
        const struct cost *cost = &part->costs[kind];
        if (cost->shards == part->shards)
            json_array_append_new(
                costs, json_pack("{ss sf sf sf sf ss}", "metric", cost_metric(kind), "base",
                                 cost->sums[SIDE_BASE], "diff", cost->sums[SIDE_DIFF], "percent",
                                 change_percent(cost), "noise_percent", noise_percent(cost),
                                 "verdict", verdict_of_cost(cost)));
    }
    json_t *memory = json_array();
    const struct summary *summary = part->collection->summary;
    for (unsigned i = 0; i < summary->tallies->len; i++) {
        const char *metric = summary_measure(summary, i).metric;
        struct sums sums = throughput_sums(part, metric);
        if (is_memory(metric) && sums.count)
            json_array_append_new(memory, pair_json(metric, sums.base, sums.diff));
    }
    return json_pack("{ss so sI sI so so so so}", "target", part->target->name, "collection",
                     json_from_string(part->collection->name), "contexts",
                     (json_int_t)summary_context_count(summary), "measured",
                     (json_int_t)summary_compared_count(summary, SCOPE_ALL, OPTS_ALL), "costs",
                     costs, "memory", memory, "worst_by_cost",
                     worst_json(&part->costliest, part->context_cost_metric), "worst_by_memory",
                     worst_json(&part->hungriest, part->memory_metric));
}

json_t *throughput_view_json(const struct throughput *throughput)
{
    json_t *parts = json_array();
    for (unsigned i = 0; i < throughput->parts->len; i++)
        json_array_append_new(parts, part_json(part_at(throughput, i)));
    json_auto_t *whole = report_to_json(throughput->report);
    json_t *json =
        json_pack("{si sI si so}", "version", THROUGHPUT_JSON_VERSION, "run",
                  (json_int_t)throughput->run, "rounds", throughput->rounds, "collections", parts);
    for (const char *const *key =
             (const char *const[]){"failed", "partial", "notices", "jits", NULL};
         *key; key++)
        json_object_set(json, *key, json_object_get(whole, *key));
    return json;
}
