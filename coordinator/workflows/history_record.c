/* Adds a run to the history of its series. */
#include "coordinator/runs/result.h"
#include "coordinator/workflows/history.h"
#include "protocol/log.h"

static void add_measure(struct store *store, int64_t night, const char *target,
                        const struct report_collection *collection, struct measure measure)
{
    struct tally tally = summary_tally(collection->summary, measure, OPTS_ALL);
    struct sums sums = tally_sums(&tally, SCOPE_ALL, MOVE_ANY);
    if (sums.count == 0 || g_str_equal(measure.metric, METRIC_MEMORY_LARGEST))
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

static void add_methods(struct store *store, int64_t night)
{
    store_execute(store,
                  "INSERT INTO method_history SELECT run, target, collection, context, method,"
                  " tier, base_bytes, diff_bytes, base_perfscore, diff_perfscore,"
                  " instr(diff_metrics, 'perfscore=~') > 0, base_spills, diff_spills,"
                  " instr(diff_metrics, 'spills=~') > 0"
                  " FROM shards JOIN rows USING (comparison) WHERE run = ? AND status = 'changed'",
                  "i", night);
}

static int64_t add_night(struct store *store, const struct stored_run *run)
{
    const struct plan *plan = run->plan;
    int64_t last =
        store_integer(store, "SELECT max(run) FROM nights WHERE series = ?", "s", plan->series);
    if (last != plan->follows)
        return 0;
    const struct plan_toolchain *jit = plan_toolchain_of(plan, 0, SIDE_DIFF);
    store_execute(store, "INSERT INTO nights VALUES (?, ?, ?, ?, ?, ?, ?, NULL)", "isiisss",
                  run->id, plan->series, plan->follows, run->created_ms, jit->label,
                  jit->jit_version, plan->title);
    add_methods(store, run->id);
    return run->id;
}

void history_record(struct store *store, const struct stored_run *run)
{
    if (!run->plan->series || run->state != RUN_COMPLETE || run->plan->shards->len == 0)
        return;
    struct report *report = report_new();
    g_autoptr(GError) failure = NULL;
    if (result_add_totals(store->blob_folder, run, report, &failure)) {
        int64_t night = add_night(store, run);
        if (night)
            add_totals(store, night, report);
    } else {
        log_line("run %" G_GINT64_FORMAT " is left out of its series: %s", run->id,
                 failure->message);
    }
    report_free(report);
}
