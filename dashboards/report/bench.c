#include "dashboards/report/bench.h"

#include <math.h>

#include "dashboards/format/format.h"

static void free_entry(void *data)
{
    struct bench_entry *entry = data;
    benchmark_fini(&entry->result);
    ranking_fini(&entry->changed);
    for (unsigned i = 0; i < BENCH_METHODS_KEPT; i++)
        g_free(entry->diffs[i]);
    g_free(entry);
}

static void free_bench(void *data)
{
    struct bench *bench = data;
    g_ptr_array_unref(bench->entries);
    g_hash_table_unref(bench->by_name);
    g_free(bench);
}

/* "Space.Class.Run(N: 1)" is the JIT's "Space.Class:Run(int):this". */
static bool is_own_method(const char *benchmark, const char *method)
{
    g_autofree char *bare = g_strndup(benchmark, strcspn(benchmark, "("));
    const char *dot = strrchr(bare, '.');
    g_autofree char *wanted = g_strdup_printf(":%s(", dot ? dot + 1 : bare);
    return method && strstr(method, wanted);
}

static fixed size_change(const struct row *row)
{
    const struct figure *base = metrics_find(&row->sides[SIDE_BASE].metrics, METRIC_BYTES);
    const struct figure *diff = metrics_find(&row->sides[SIDE_DIFF].metrics, METRIC_BYTES);
    return base && diff ? ABS(diff->value - base->value) : 0;
}

static void add_row(void *data, const struct report_source *source, const struct row *row)
{
    const struct bench *bench = data;
    struct bench_entry *entry =
        g_hash_table_lookup(bench->by_name, g_intern_string(source->collection));
    if (!entry || (row->status != STATUS_CHANGED && row->status != STATUS_GC_ONLY))
        return;
    entry->changed_count++;
    /* The code that ran while it was measured comes first, and of that the benchmark's own. */
    bool is_last_tier = !row->tier || (!strstr(row->tier, "Tier0") && !strstr(row->tier, "Instr"));
    struct candidate candidate = {source, row, NULL};
    ranking_offer(
        &entry->changed,
        (struct rank){is_last_tier, is_own_method(entry->name, row->method), size_change(row)},
        &candidate);
    candidate_fini(&candidate);
}

bool bench_entry_has_moved(const struct bench_entry *entry)
{
    return entry->result.status <= BENCHMARK_FASTER ||
           benchmark_allocation_change(&entry->result) != 0;
}

static double size_of_finding(const struct benchmark *result)
{
    return result->status <= BENCHMARK_FASTER ? fabs(log(result->ratio.estimate)) : 0;
}

static int by_importance(const void *left, const void *right)
{
    const struct bench_entry *one = *(const struct bench_entry *const *)left;
    const struct bench_entry *other = *(const struct bench_entry *const *)right;
    if (one->result.status != other->result.status)
        return one->result.status < other->result.status ? -1 : 1;
    double gap = size_of_finding(&other->result) - size_of_finding(&one->result);
    return gap != 0 ? (gap > 0) - (gap < 0) : strcmp(one->name, other->name);
}

static void finish(struct report *report, report_diff_fn diff_of, void *data)
{
    const struct bench *bench = report->own;
    g_ptr_array_sort(bench->entries, by_importance);
    for (unsigned i = 0; i < bench->entries->len; i++) {
        struct bench_entry *entry = bench->entries->pdata[i];
        for (unsigned j = 0; bench_entry_has_moved(entry) && j < entry->changed.count; j++)
            entry->diffs[j] = example_text(entry->changed.entries[j].kept, diff_of, data);
    }
}

static const char *verdict_of_counts(const unsigned counts[BENCHMARK_STATUS_COUNT])
{
    if (counts[BENCHMARK_SLOWER] && counts[BENCHMARK_FASTER])
        return verdict_name(VERDICT_MIXED);
    for (enum benchmark_status status = 0; status < BENCHMARK_UNTIMED; status++)
        if (counts[status] && status != BENCHMARK_FAILED)
            return benchmark_status_name(status);
    return verdict_name(VERDICT_NO_DATA);
}

void bench_begin(struct report *report, const json_t *settings)
{
    struct bench *bench = g_new(struct bench, 1);
    *bench = (struct bench){
        .entries = g_ptr_array_new_with_free_func(free_entry),
        .by_name = g_hash_table_new(NULL, NULL),
        .threshold_percent = json_number_value(json_object_get(settings, "threshold_percent")),
    };
    report->own = bench;
    report->own_verdict = verdict_of_counts(bench->counts);
    report->free_own = free_bench;
    report->on_row = add_row;
    report->on_finish = finish;
    report->check_gate = bench_gates_check;
}

bool bench_add_result(struct report *report, const struct report_source *source, GBytes *result,
                      const char *failure, GError **error)
{
    struct bench *bench = report->own;
    struct bench_entry *entry = g_new(struct bench_entry, 1);
    *entry = (struct bench_entry){.name = g_intern_string(source->collection),
                                  .target = g_intern_string(source->target),
                                  .result = benchmark_new(),
                                  .changed = {BENCH_METHODS_KEPT, .distinct_methods = true}};
    g_ptr_array_add(bench->entries, entry);
    g_hash_table_insert(bench->by_name, (char *)entry->name, entry);
    if (result && !benchmark_read(&entry->result, result, error))
        return false;
    g_clear_pointer(&entry->result.comparison, g_bytes_unref);
    if (!result) {
        entry->result.status = BENCHMARK_FAILED;
        entry->result.reason = g_strdup(failure);
    } else if (entry->result.status == BENCHMARK_FAILED) {
        g_autofree char *text = g_strdup_printf("%s: %s", entry->name, entry->result.reason);
        report_add_notice(report, NOTICE_FAILURE, text);
    }
    bench->counts[entry->result.status]++;
    report->own_verdict = verdict_of_counts(bench->counts);
    return true;
}

char *bench_describe(const struct report *report)
{
    const struct bench *bench = report->own;
    GString *text = g_string_new(NULL);
    for (enum benchmark_status status = 0; status < BENCHMARK_UNTIMED; status++)
        if (bench->counts[status])
            g_string_append_printf(text, "%s %s, ", format_count(bench->counts[status]).text,
                                   benchmark_status_name(status));
    if (bench->entries->len < report->shards_total)
        g_string_append_printf(text, "%s unfinished, ",
                               format_count(report->shards_total - bench->entries->len).text);
    g_string_append_printf(text, "of %s", format_count_of(report->shards_total, "benchmark").text);
    return g_string_free(text, FALSE);
}
