#include "dashboards/kinds/replay_text.h"

#include "base/printable.h"
#include "dashboards/format/format.h"

static void append_counts(GString *out, const char *target,
                          const struct report_collection *collection)
{
    const struct summary *summary = collection->summary;
    g_string_append(out, "  ");
    printable_append(out, text_of(collection->name));
    g_string_append_printf(out, " (%s): %s", target,
                           format_count_of(summary_context_count(summary), "context").text);
    for (enum outcome outcome = OUTCOME_COMPILED; outcome < OUTCOME_COUNT; outcome++) {
        uint64_t count = summary_outcome_count(summary, SIDE_DIFF, outcome);
        if (count > 0)
            g_string_append_printf(out, ", %s %s", format_count(count).text, outcome_name(outcome));
    }
    if (summary_outcome_count(summary, SIDE_DIFF, OUTCOME_MISSED) == summary_context_count(summary))
        g_string_append(out, ". Every context missed, so nothing was tested");
    g_string_append_c(out, '\n');
}

static void append_detail(GString *out, const char *line)
{
    g_string_append(out, "    ");
    printable_append(out, text_of(line));
    g_string_append_c(out, '\n');
}

static void append_failure(GString *out, const struct problem *problem)
{
    const struct kept_row *first = problem->first.entries[0].kept;
    g_autofree char *line = g_strdup_printf(
        "%s in %s: %s; %s%s of %s %s", outcome_name(problem->outcome),
        format_count_of(problem->count, "context").text, problem->note ? problem->note : "",
        problem->count > 1 ? "such as " : "", first->row.context, first->source.collection,
        first->row.method ? first->row.method : "");
    append_detail(out, g_strchomp(line));
}

char *replay_text(const struct report *report, int64_t run, const char *options)
{
    GString *out = g_string_new(NULL);
    bool failed = report_has_failures(report);
    printable_append(out, text_of(*options ? options : "No options"));
    g_string_append_printf(out, ": %s (run %" G_GINT64_FORMAT ")\n", failed ? "FAILED" : "passed",
                           run);
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        for (unsigned j = 0; j < target->collections->len; j++)
            append_counts(out, target->name, target->collections->pdata[j]);
        for (unsigned j = 0; j < target->problems.sorted->len; j++) {
            const struct problem *problem = target->problems.sorted->pdata[j];
            if (problem->side == SIDE_DIFF && outcome_is_failure(problem->outcome))
                append_failure(out, problem);
        }
    }
    for (unsigned i = 0; i < report->notices[NOTICE_FAILURE]->len; i++)
        append_detail(out, report->notices[NOTICE_FAILURE]->pdata[i]);
    if (failed)
        g_string_append_printf(out,
                               "  Reproduce one: jitfarm repro --run %" G_GINT64_FORMAT " CONTEXT\n"
                               "  List them all: jitfarm report %" G_GINT64_FORMAT " --out DIR\n",
                               run, run);
    return g_string_free(out, false);
}
