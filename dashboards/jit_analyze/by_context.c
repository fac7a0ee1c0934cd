#include "dashboards/jit_analyze/by_context.h"

#include "dashboards/format/format.h"
#include "dashboards/format/text_table.h"
#include "dashboards/jit_analyze/deltas.h"
#include "dashboards/report/remarks.h"

static void add_across_forms(struct by_context *by_context, const struct row *row)
{
    fixed scores[SIDE_COUNT];
    bool clash = false;
    FOR_EACH_SIDE (side) {
        const struct metrics *metrics = &row->sides[side].metrics;
        const struct figure *older = metrics_find(metrics, METRIC_PERFSCORE_WITH_SIZE);
        const struct figure *score = older ? older : metrics_find(metrics, METRIC_PERFSCORE);
        const struct figure *size = metrics_find(metrics, METRIC_ALLOCATED_BYTES);
        size = size ? size : metrics_find(metrics, METRIC_BYTES);
        if (!score)
            return;
        scores[side] = score->value - (older ? size->value / 10 : 0);
        by_context->older_side = older ? side : by_context->older_side;
        clash |= older != NULL;
    }
    by_context->across_forms.count += clash;
    by_context->across_forms.base += clash ? scores[SIDE_BASE] : 0;
    by_context->across_forms.diff += clash ? scores[SIDE_DIFF] : 0;
}

static void add_context(struct by_context *by_context, struct analysis_context *context)
{
    const struct row *row = &context->row;
    if (!status_is_compared(row->status))
        return;
    by_context->compared++;
    struct pair pair = named_metric_pair(row, by_context->measure);
    by_context->tally.unsure +=
        by_context->measure.estimated && row_is_unsure(row, by_context->measure.metric);
    if (!pair.known) {
        if (g_str_equal(by_context->measure.metric, METRIC_PERFSCORE))
            add_across_forms(by_context, row);
        return;
    }
    tally_add(&by_context->tallies[row->minopts], row->status, pair.base, pair.diff);
    spread_add(&by_context->spreads[row->minopts], row->status, pair.base, pair.diff);
    spread_add(&by_context->spread, row->status, pair.base, pair.diff);
    extremes_add(&by_context->extremes, row->status, row->method, pair.base, pair.diff);
    if (pair.base != pair.diff)
        g_ptr_array_add(by_context->moved, context);
}

void by_context_init(struct by_context *by_context, const struct analysis *analysis,
                     const struct named_metric *metric, struct measure measure)
{
    *by_context =
        (struct by_context){.metric = metric, .measure = measure, .moved = g_ptr_array_new()};
    for (unsigned i = 0; i < analysis->files->len; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        for (unsigned j = 0; j < file->contexts->len; j++)
            add_context(by_context, file->contexts->pdata[j]);
    }
    for (int opts = 0; opts < SUMMARY_OPTS; opts++)
        tally_merge(&by_context->tally, &by_context->tallies[opts]);
    g_ptr_array_sort(by_context->moved, deltas_compare_names);
}

void by_context_fini(struct by_context *by_context)
{
    for (int opts = 0; opts < SUMMARY_OPTS; opts++)
        spread_fini(&by_context->spreads[opts]);
    spread_fini(&by_context->spread);
    extremes_fini(&by_context->extremes);
    g_ptr_array_unref(by_context->moved);
}

static void remark_on_coverage(GString *out, const struct by_context *by_context)
{
    const struct named_metric *metric = by_context->metric;
    struct sums across = by_context->across_forms;
    uint64_t measured = tally_sums(&by_context->tally, SCOPE_ALL, MOVE_ANY).count;
    uint64_t lacking = by_context->compared - measured - across.count;
    if (across.count)
        g_string_append_printf(
            out,
            "%s is not comparable in %s: the %s's is of the older form, which includes 0.1 per "
            "byte of code.\nWithout that size term: %s -> %s (%s).\n",
            metric->title, format_count_of(across.count, "context").text,
            side_name(by_context->older_side), format_amount(across.base, metric->metric).text,
            format_amount(across.diff, metric->metric).text,
            format_change(across.base, across.diff).text);
    if (by_context->compared == 0)
        g_string_append(out, "No method has a whole listing on both sides.\n");
    else if (lacking == by_context->compared)
        g_string_append_printf(out, "%s is not available (n/a): it needs, on both sides, %s.\n",
                               metric->title, metric->printed_by);
    else if (lacking)
        g_string_append_printf(out, "%s is not available in %s of %s, which are left out.\n",
                               metric->title, format_count(lacking).text,
                               format_count_of(by_context->compared, "context").text);
}

void by_context_append_remarks(GString *out, const struct by_context *by_context)
{
    remark_on_coverage(out, by_context);
    g_autoptr(GArray) remarks = remarks_new();
    remarks_add(remarks, by_context->measure, &by_context->tally, &by_context->extremes);
    for (unsigned i = 0; i < remarks->len; i++) {
        g_autofree char *text = remark_text(&g_array_index(remarks, struct remark, i));
        g_string_append_printf(out, "Note: %s\n", text);
    }
}

static void add_row(struct text_table *table, const char *title, const char *metric,
                    struct statistics statistics)
{
    struct sums sums = statistics.sums;
    text_table_add(
        table,
        (const char *[]){
            title, format_count(sums.count).text, format_amount(sums.base, metric).text,
            format_amount(sums.diff, metric).text,
            format_split(sums_delta(statistics.falls), sums_delta(statistics.rises), metric).text,
            short_text_printf("%s (%s)", format_delta(sums_delta(sums), metric).text,
                              format_change(sums.base, sums.diff).text)
                .text,
            format_percent(statistics.geomean).text, format_percent(statistics.median).text});
}

static void append_cancelling(GString *out, const struct by_context *by_context, unsigned most)
{
    struct analysis_context **moved = (struct analysis_context **)by_context->moved->pdata;
    unsigned names = 0;
    for (unsigned first = 0, end = 0; first < by_context->moved->len; first = end) {
        fixed fall = 0;
        fixed rise = 0;
        for (;
             end < by_context->moved->len && deltas_compare_names(&moved[first], &moved[end]) == 0;
             end++) {
            fixed delta = pair_delta(named_metric_pair(&moved[end]->row, by_context->measure));
            *(delta < 0 ? &fall : &rise) += delta;
        }
        if (fall == 0 || rise == 0 || names++ >= most)
            continue;
        g_autofree char *name = deltas_method_name(&moved[first]->row);
        g_string_append_printf(out, "%s    %s : %s, %u contexts\n",
                               names == 1 ? "\nNames whose contexts moved both ways:\n" : "",
                               format_split(fall, rise, by_context->measure.metric).text, name,
                               end - first);
    }
    if (names > most)
        g_string_append_printf(out, "    and %u more\n", names - most);
}

void by_context_append_table(GString *out, const struct by_context *by_context, unsigned most)
{
    const char *metric = by_context->measure.metric;
    struct statistics all = statistics_of(&by_context->tally, &by_context->spread, SCOPE_ALL);
    struct statistics diffs = statistics_of(&by_context->tally, &by_context->spread, SCOPE_DIFFS);
    if (all.sums.count == 0)
        return;
    g_string_append_printf(out, "\n%s%s by context: %s improved, %s regressed, %s same.\n",
                           by_context->metric->title, estimate_mark(by_context->measure),
                           format_count(all.falls.count).text, format_count(all.rises.count).text,
                           format_count(all.sums.count - all.falls.count - all.rises.count).text);
    struct text_table *table =
        text_table_new("|>Contexts|>Base|>Diff|>-x/+y|>Net|>Geomean|>Median");
    add_row(table, "All", metric, all);
    if (diffs.sums.count)
        add_row(table, "Changed", metric, diffs);
    if (tally_sums(&by_context->tallies[true], SCOPE_ALL, MOVE_ANY).count)
        for (int minopts = 1; minopts >= 0; minopts--)
            add_row(table, minopts ? "MinOpts" : "FullOpts", metric,
                    statistics_of(&by_context->tallies[minopts], &by_context->spreads[minopts],
                                  SCOPE_ALL));
    text_table_append_indented(table, "    ", out);
    text_table_free(table);
    append_cancelling(out, by_context, most);
}
