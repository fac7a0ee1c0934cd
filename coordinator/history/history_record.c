/* Adds a run to the history of its series. */
#include "coordinator/history/history.h"
#include "coordinator/kinds/kind.h"
#include "coordinator/results/result.h"
#include "dashboards/report/bench.h"
#include "dashboards/report/coverage.h"
#include "dashboards/report/throughput.h"

static void add_measure(struct store *store, int64_t night, const char *target,
                        const struct report_collection *collection, struct measure measure)
{
    struct tally tally = summary_tally(collection->summary, measure, OPTS_ALL);
    struct sums sums = tally_sums(&tally, SCOPE_ALL, MOVE_ANY);
    if (sums.count == 0 || g_str_equal(measure.metric, METRIC_MEMORY_LARGEST) ||
        g_str_equal(measure.metric, METRIC_JIT_CYCLES_SPREAD))
        return;
    store_execute(
        store, "INSERT OR IGNORE INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? / 1e6, 0)",
        "isssuiiisss", night, measure.metric, target, collection->name, (unsigned)measure.estimated,
        (int64_t)sums.count, (int64_t)tally_sums(&tally, SCOPE_ALL, MOVE_DOWN).count,
        (int64_t)tally_sums(&tally, SCOPE_ALL, MOVE_UP).count, fixed_format_exact(sums.base).text,
        fixed_format_exact(sums.diff).text, fixed_format_exact(sums.micro_logs).text);
}

static void add_totals(struct store *store, int64_t night, const struct report *report)
{
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        for (unsigned j = 0; j < target->collections->len; j++) {
            const struct report_collection *collection = target->collections->pdata[j];
            for (unsigned k = 0; k < collection->summary->tallies->len; k++)
                add_measure(store, night, target->name, collection,
                            summary_measure(collection->summary, k));
        }
    }
}

/* An unsure estimate makes no step. */
static void add_methods(struct store *store, int64_t night)
{
    store_execute(store,
                  "INSERT INTO method_history SELECT run, target, collection, context, method,"
                  " tier, base_bytes, diff_bytes, base_perfscore,"
                  " iif(instr(diff_metrics, 'perfscore=~?'), NULL, diff_perfscore),"
                  " instr(diff_metrics, 'perfscore=~') > 0, base_spills,"
                  " iif(instr(diff_metrics, 'spills=~?'), NULL, diff_spills),"
                  " instr(diff_metrics, 'spills=~') > 0"
                  " FROM shards JOIN rows USING (comparison) WHERE run = ? AND status = 'changed'",
                  "i", night);
}

static void add_benchmark_figure(struct store *store, int64_t night,
                                 const struct bench_entry *entry, const char *metric, double base,
                                 double diff)
{
    char figures[2][G_ASCII_DTOSTR_BUF_SIZE];
    store_execute(store,
                  "INSERT OR IGNORE INTO history VALUES (?, ?, ?, ?, 0, 1, ?, ?, ?, ?, 0, 0)",
                  "isssuuss", night, metric, entry->target, entry->name, (unsigned)(diff < base),
                  (unsigned)(diff > base), g_ascii_dtostr(figures[0], sizeof figures[0], base),
                  g_ascii_dtostr(figures[1], sizeof figures[1], diff));
}

/* Only what is known to have changed makes a step, so that noise neither is flagged nor adds up. */
static void add_benchmarks(struct store *store, int64_t night, const struct bench *bench)
{
    for (unsigned i = 0; i < bench->entries->len; i++) {
        const struct bench_entry *entry = bench->entries->pdata[i];
        const struct benchmark *result = &entry->result;
        struct benchmark_side base = benchmark_side_of(result, SIDE_BASE);
        if (result->rounds->len == 0 || result->status == BENCHMARK_FAILED)
            continue;
        double ratio = result->status <= BENCHMARK_FASTER ? result->ratio.estimate : 1;
        add_benchmark_figure(store, night, entry, "time_ns", base.ns, base.ns * ratio);
        if (base.allocated >= 0)
            add_benchmark_figure(store, night, entry, "allocation", (double)base.allocated,
                                 (double)(base.allocated + benchmark_allocation_change(result)));
    }
}

static void add_night(struct store *store, const struct stored_run *run,
                      const struct report *report)
{
    const struct plan *plan = run->plan;
    int64_t last =
        store_integer(store, "SELECT max(run) FROM nights WHERE series = ?", "s", plan->series);
    if (last != plan->follows)
        return;
    const struct plan_toolchain *jit = plan_toolchain_of(plan, 0, SIDE_DIFF);
    g_autofree char *options =
        jit->toolchain.options ? g_strjoinv(" ", jit->toolchain.options) : NULL;
    store_execute(store, "INSERT INTO nights VALUES (?, ?, ?, ?, ?, ?, ?, NULL, nullif(?, ''))",
                  "isiissss", run->id, plan->series, plan->follows, run->created_ms, jit->label,
                  jit->jit_version, plan->title, options);
    if (run_kind_of(plan)->series_role == SERIES_BENCHMARKS) {
        add_benchmarks(store, run->id, report->own);
        return;
    }
    add_totals(store, run->id, report);
    add_methods(store, run->id);
}

static void add_costs(struct store *store, int64_t night, const struct throughput_part *part)
{
    for (enum cost_kind kind = throughput_cost_kind(part); kind < COST_KIND_COUNT; kind++) {
        const struct cost *cost = &part->costs[kind];
        if (cost->shards < part->shards)
            continue;
        char figures[3][G_ASCII_DTOSTR_BUF_SIZE];
        store_execute(
            store, "INSERT OR REPLACE INTO history VALUES (?, ?, ?, ?, 0, ?, 0, 0, ?, ?, 0, ?)",
            "isssisss", night, cost_metric(kind), part->target->name, part->collection->name,
            (int64_t)summary_compared_count(part->collection->summary, SCOPE_ALL, OPTS_ALL),
            g_ascii_dtostr(figures[0], sizeof figures[0], cost->sums[SIDE_BASE]),
            g_ascii_dtostr(figures[1], sizeof figures[1], cost->sums[SIDE_DIFF]),
            g_ascii_dtostr(figures[2], sizeof figures[2], cost->noise_squared));
    }
}

/* A timing pass follows the night that it times. */
static void add_timing(struct store *store, const struct stored_run *run,
                       const struct report *report)
{
    const struct throughput *throughput = report->own;
    int64_t night = run->plan->follows;
    if (store_integer(store,
                      "UPDATE nights SET timing_run = ? WHERE run = ? AND series = ?"
                      " AND timing_run IS NULL RETURNING run",
                      "iis", run->id, night, run->plan->series)) {
        add_totals(store, night, report);
        for (unsigned i = 0; i < throughput->parts->len; i++)
            add_costs(store, night, &g_array_index(throughput->parts, struct throughput_part, i));
    }
}

static char *find_shortfall(const struct stored_run *run, const struct report *report)
{
    if (run_kind_of(run->plan)->series_role != SERIES_BENCHMARKS)
        return coverage_first_shortfall(report);
    const struct bench *bench = report->own;
    return bench->counts[BENCHMARK_FAILED] == bench->entries->len
               ? g_strdup("every benchmark failed")
               : NULL;
}

bool history_prepare(const struct stored_run *run, struct report **figures, char **refusal,
                     GError **error)
{
    *figures = NULL;
    *refusal = NULL;
    if (!run->plan->series || run_kind_of(run->plan)->series_role == SERIES_NONE ||
        run->plan->shards->len == 0)
        return true;
    struct report *report = report_new();
    bool is_read = result_add_totals(run, report, error);
    g_autofree char *shortfall = is_read ? find_shortfall(run, report) : NULL;
    if (shortfall)
        *refusal = g_strdup_printf("it is left out of its series, since %s", shortfall);
    else if (is_read)
        *figures = g_steal_pointer(&report);
    report_free(report);
    return is_read;
}

void history_record(struct store *store, const struct stored_run *run, const struct report *figures)
{
    if (run_kind_of(run->plan)->series_role == SERIES_COSTS)
        add_timing(store, run, figures);
    else
        add_night(store, run, figures);
}
