/* A replay: whether one JIT compiled every context, and how it failed. */
#include "base/printable.h"
#include "dashboards/files/report_files.h"
#include "dashboards/format/format.h"
#include "dashboards/kinds/views.h"
#include "dashboards/markdown/sections.h"
#include "protocol/plan/job_spec.h"

#define LISTED_MAX 40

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

static char *options_of(const struct report *report)
{
    const struct report_jit *jit = report->jits->len ? report->jits->pdata[0] : NULL;
    return jit && *jit->options ? g_strjoinv(" ", jit->options) : g_strdup("No options");
}

static const char *result_of(const struct report *report)
{
    if (report_has_failed(report))
        return "FAILED";
    return report_is_partial(report) ? "unfinished" : "passed";
}

static char *to_text(const struct report *report, bool colour G_GNUC_UNUSED)
{
    int64_t run = report->run;
    g_autofree char *options = options_of(report);
    GString *out = g_string_new(NULL);
    bool failed = report_has_failed(report);
    printable_append(out, text_of(options));
    g_string_append_printf(out, ": %s (run %" G_GINT64_FORMAT ")\n", result_of(report), run);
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
    for (unsigned i = 0; i < report->notices[NOTICE_GATE_CROSSED]->len; i++)
        append_detail(out, report->notices[NOTICE_GATE_CROSSED]->pdata[i]);
    if (failed)
        g_string_append_printf(out,
                               "  Reproduce one: jitfarm repro --run %" G_GINT64_FORMAT " CONTEXT\n"
                               "  List them all: jitfarm report %" G_GINT64_FORMAT " --out DIR\n",
                               run, run);
    return g_string_free(out, false);
}

static char *to_markdown(const struct report *report, unsigned most)
{
    struct markdown md = {g_string_new(NULL), false};
    markdown_printf(&md, "# JIT replay: %s\n\n", result_of(report));
    markdown_header(&md, "Collection|Target|Contexts|Compiled|Missed|Failed", 2);
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        for (unsigned j = 0; j < target->collections->len; j++) {
            const struct report_collection *collection = target->collections->pdata[j];
            const struct summary *summary = collection->summary;
            markdown_row(&md, collection->name);
            markdown_code_cell(&md, target->name);
            markdown_cell(&md, format_count(summary_context_count(summary)));
            markdown_cell(
                &md, format_count(summary_outcome_count(summary, SIDE_DIFF, OUTCOME_COMPILED)));
            markdown_cell(&md,
                          format_count(summary_status_count(summary, STATUS_MISSED, OPTS_ALL)));
            markdown_cell(&md,
                          format_count(summary_status_count(summary, STATUS_FAILED, OPTS_ALL)));
            markdown_end_row(&md);
        }
    }
    markdown_printf(&md, "\n");
    section_failures(&md, report, most);
    for (enum notice_kind kind = NOTICE_WARNING; kind < NOTICE_KIND_COUNT; kind++)
        section_notices(&md, report, kind, most);
    section_jits(&md, report);
    return g_string_free(md.out, false);
}

static bool write_files(const struct report *report, const char *folder, size_t comment_max_bytes,
                        GError **error)
{
    g_autofree char *page = to_markdown(report, LISTED_MAX);
    g_autofree char *comment = g_strdup(page);
    for (unsigned most = LISTED_MAX; strlen(comment) > comment_max_bytes && most > 0;) {
        g_free(comment);
        comment = to_markdown(report, most /= 2);
    }
    return report_files_write_text(folder, "report.md", page, error) &&
           report_files_write_data(report, folder, error) &&
           (strlen(comment) <= comment_max_bytes ||
            error_input(error, "the counts alone take %zu bytes, and the comment may have %zu",
                        strlen(comment), comment_max_bytes)) &&
           report_files_write_text(folder, "comment.md", comment, error);
}

static void begin(struct report *report, const json_t *settings G_GNUC_UNUSED)
{
    report->own_verdict = "replayed";
}

const struct kind_views replay_views = {
    .kind = JOB_REPLAY,
    .begin = begin,
    .to_text = to_text,
    .to_json = report_to_json_in,
    .write_files = write_files,
    .page_name = "report.md",
    .csv_name = "contexts.csv",
};
