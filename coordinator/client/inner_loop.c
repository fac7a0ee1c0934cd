#include "coordinator/client/inner_loop.h"

#include "coordinator/client/selection.h"
#include "coordinator/results/result.h"
#include "dashboards/format/format.h"
#include "dashboards/report/headline.h"

struct choice {
    const struct plan *plan;
    struct selection *selection;
    bool changed;
    bool regressed;
    bool failed;
};

static bool read_kinds(struct choice *choice, const char *kinds, GError **error)
{
    g_auto(GStrv) words = g_strsplit(kinds, ",", -1);
    for (GStrv word = words; *word; word++) {
        if (g_str_equal(*word, "changed"))
            choice->changed = true;
        else if (g_str_equal(*word, "regressed"))
            choice->regressed = true;
        else if (g_str_equal(*word, "failed"))
            choice->failed = true;
        else
            return error_input(error, "--select takes changed, regressed and failed, not '%s'",
                               *word);
    }
    return true;
}

static bool has_regressed(const struct row *row)
{
    struct pair pairs[HEADLINE_COUNT];
    headline_pairs(row, pairs);
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        if (pairs[headline].diff > pairs[headline].base)
            return true;
    return false;
}

static bool consider(const struct report_source *source, const struct row *row, void *data,
                     GError **error G_GNUC_UNUSED)
{
    const struct choice *choice = data;
    bool has_diffs = row->status == STATUS_CHANGED || row->status == STATUS_GC_ONLY;
    if ((has_diffs && (choice->changed || (choice->regressed && has_regressed(row)))) ||
        (choice->failed && row->status == STATUS_FAILED))
        selection_add(choice->selection, choice->plan, source->shard, row->context);
    return true;
}

static bool narrow(struct plan *plan, const struct selection *selection,
                   const struct stored_run *earlier, const char *kinds, GError **error)
{
    uint64_t wanted = selection_count(selection);
    if (wanted == 0)
        return error_input(error, "run %" G_GINT64_FORMAT " has no contexts to select (%s)",
                           earlier->id, kinds);
    uint64_t found = selection_narrow(selection, plan);
    if (found == 0)
        return error_input(error,
                           "none of the contexts of run %" G_GINT64_FORMAT " is in these "
                           "collections and targets; name none, to take the run's own",
                           earlier->id);
    plan_add_notice(plan, NOTICE_NOTE,
                    "Narrowed to %s of run %" G_GINT64_FORMAT " (%s), or their assemblies. "
                    "The totals cover nothing else.",
                    format_count_of(found, "context").text, earlier->id, kinds);
    if (found < wanted)
        plan_add_notice(plan, NOTICE_WARNING, "%s %s not in this run's collections or targets.",
                        format_count_of(wanted - found, "selected context").text,
                        wanted - found == 1 ? "is" : "are");
    if (earlier->state != RUN_COMPLETE)
        plan_add_notice(plan, NOTICE_WARNING,
                        "Run %" G_GINT64_FORMAT " is %s, so only its finished shards count.",
                        earlier->id, run_state_name(earlier->state));
    return true;
}

bool inner_loop_narrow(struct plan *plan, const struct stored_run *earlier, const char *kinds,
                       GError **error)
{
    kinds = kinds ? kinds : "changed,failed";
    struct choice choice = {.plan = earlier->plan, .selection = selection_new()};
    bool narrowed = read_kinds(&choice, kinds, error) &&
                    result_each_row(earlier, ROWS_NOT_SAME, consider, &choice, error) &&
                    narrow(plan, choice.selection, earlier, kinds, error);
    selection_free(choice.selection);
    return narrowed;
}
