/* The gates on a benchmark's time and allocation. Each benchmark is judged by itself. */
#include "dashboards/format/format.h"
#include "dashboards/report/bench.h"

static char *find_misfit(const struct gate *gate)
{
    bool is_time = g_str_equal(gate->metric, GATE_TIME);
    if (!is_time && !g_str_equal(gate->metric, GATE_ALLOCATION))
        return g_strdup("benchmarks have the gates " GATE_TIME " and " GATE_ALLOCATION);
    if (gate->statistic != GATE_SUM || gate->target)
        return g_strdup("each benchmark is judged by itself, so only collection= may follow");
    return is_time && !gate->is_percent && gate->limit != 0
               ? g_strdup("a limit on time is in percent, as in time=5%")
               : NULL;
}

bool bench_gates_fit(const GArray *gates, GError **error)
{
    for (unsigned i = 0; i < gates->len; i++) {
        const struct gate *gate = &g_array_index(gates, struct gate, i);
        g_autofree char *misfit = find_misfit(gate);
        if (misfit)
            return error_input(error, "the gate '%s': %s", gate->text, misfit);
    }
    return true;
}

/* How the benchmark crosses the gate; NULL if it does not. */
static char *find_crossing(const struct gate *gate, const struct benchmark *result)
{
    double limit = fixed_to_double(gate->limit);
    if (g_str_equal(gate->metric, GATE_TIME)) {
        struct percent rise = {true, 100 * (result->ratio.estimate - 1)};
        return result->status == BENCHMARK_SLOWER && rise.value > limit
                   ? g_strdup_printf("its time moved by %s", format_percent(rise).text)
                   : NULL;
    }
    int64_t base = benchmark_side_of(result, SIDE_BASE).allocated;
    int64_t rise = benchmark_allocation_change(result);
    return rise > 0 && (double)rise > (gate->is_percent ? limit * (double)base / 100 : limit)
               ? g_strdup_printf("it allocates %s, not %s",
                                 format_count_of(base + rise, "byte").text, format_count(base).text)
               : NULL;
}

static void record(struct report *report, bool is_crossed, char *text)
{
    report_add_notice(report, is_crossed ? NOTICE_GATE_CROSSED : NOTICE_GATE_HELD, text);
    g_free(text);
}

void bench_gates_check(const struct gate *gate, struct report *report)
{
    const struct bench *bench = report->own;
    g_autofree char *misfit = find_misfit(gate);
    unsigned judged = 0;
    unsigned inconclusive = 0;
    bool is_crossed = false;
    for (unsigned i = 0; !misfit && i < bench->entries->len; i++) {
        const struct bench_entry *entry = bench->entries->pdata[i];
        if (entry->result.status == BENCHMARK_FAILED ||
            (gate->collection && !g_pattern_match_simple(gate->collection, entry->name)))
            continue;
        judged++;
        inconclusive += entry->result.status == BENCHMARK_INCONCLUSIVE;
        g_autofree char *crossing = find_crossing(gate, &entry->result);
        if (crossing)
            record(report, true,
                   g_strdup_printf("%s on %s: %s", gate->text, entry->name, crossing));
        is_crossed |= crossing != NULL;
    }
    if (misfit || (judged == 0 && !report_is_partial(report))) {
        record(report, true,
               g_strdup_printf("%s: it cannot be checked, since %s", gate->text,
                               misfit ? misfit : "no benchmark that it names has a result"));
    } else if (!is_crossed) {
        struct short_text caveat =
            short_text_printf("; %s inconclusive", format_count(inconclusive).text);
        record(report, false,
               g_strdup_printf(
                   "%s: not crossed by %s%s", gate->text, format_count_of(judged, "benchmark").text,
                   inconclusive && g_str_equal(gate->metric, GATE_TIME) ? caveat.text : ""));
    }
}
