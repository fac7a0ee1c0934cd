#include "cli/output.h"

#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/print.h"
#include "coordinator/results/merger.h"
#include "coordinator/results/result.h"
#include "coordinator/store/run_names.h"
#include "dashboards/kinds/views.h"
#include "dashboards/markdown/report_markdown.h"
#include "dashboards/report/gates.h"

GOptionEntry *output_flags_entries(struct output_flags *flags)
{
    const GOptionEntry entries[] = {
        FLAG_TEXT("out", &flags->out, "DIR", "Folder for report.md, .html, .json and contexts.csv"),
        FLAG_SWITCH("all-rows", &flags->all_rows, "List unchanged contexts in contexts.csv too"),
        FLAG_LIST("group-by", &flags->groupings, "KEY",
                  "Also sum the diffs by namespace, generic (definition) or tier"),
        FLAG_LIST("fail-if-worse", &flags->gates, "GATE",
                  "Exit 1 past a limit: bytes=0.1%, spills=5,by=worst, misses,target=linux-x64"),
        FLAG_TEXT("comment-bytes", &flags->comment_bytes, "N",
                  "The largest that comment.md may be (what GitHub takes)"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

static bool read_comment_bytes(const struct output_flags *flags, unsigned *bytes, GError **error)
{
    *bytes = COMMENT_MAX_BYTES;
    return command_read_count("--comment-bytes", flags->comment_bytes, REPORT_MAX_BYTES, bytes,
                              error);
}

bool output_flags_check(const struct output_flags *flags, GError **error)
{
    unsigned comment_bytes;
    g_autoptr(GArray) gates = gates_parse(flags->gates, error);
    bool groupings[GROUPING_COUNT];
    if (!gates || !read_comment_bytes(flags, &comment_bytes, error) ||
        !groupings_parse(flags->groupings, groupings, error))
        return false;
    if (!flags->out)
        return true;
    g_autofree char *probe = g_build_filename(flags->out, ".jitfarm-XXXXXX", NULL);
    int fd = g_mkdir_with_parents(flags->out, 0777) == 0 ? g_mkstemp(probe) : -1;
    if (fd < 0) {
        error_errno(error, "cannot write in %s; choose another folder with --out", flags->out);
        return error_blame_input(error);
    }
    close(fd);
    files_discard(probe);
    return true;
}

void output_flags_fini(struct output_flags *flags)
{
    g_autofree GOptionEntry *entries = output_flags_entries(flags);
    command_free_flags(entries);
}

static char *csv_path(const struct output_flags *flags, const struct report *report)
{
    return g_build_filename(flags->out, report->views->csv_name, NULL);
}

static enum comparison_rows csv_rows(const struct output_flags *flags)
{
    return flags->all_rows ? ROWS_ALL : ROWS_NOT_SAME;
}

static bool write_files(const struct output_flags *flags, const struct report *report,
                        output_csv_fn write_csv, void *data, GError **error)
{
    g_autofree char *csv = csv_path(flags, report);
    unsigned comment_bytes;
    return (!write_csv || write_csv(report, csv_rows(flags), csv, data, error)) &&
           read_comment_bytes(flags, &comment_bytes, error) &&
           report->views->write_files(report, flags->out, comment_bytes, error);
}

static bool check_gates(const struct output_flags *flags, struct report *report, GError **error)
{
    g_autoptr(GArray) gates = gates_parse(flags->gates, error);
    if (gates)
        gates_check(gates, report);
    return gates != NULL;
}

static bool print_summary(const struct output_flags *flags, const struct report *report,
                          GError **error)
{
    g_autofree char *summary = report->views->to_text(report, command_wants_colour());
    g_autofree char *page =
        flags->out ? g_build_filename(flags->out, report->views->page_name, NULL) : NULL;
    g_autofree char *text =
        page ? g_strdup_printf("%s\nReport: %s\n", summary, page) : g_strdup(summary);
    return print_text(text, error);
}

int output_report(const struct output_flags *flags, struct report *report, output_csv_fn write_csv,
                  void *data, GError **error)
{
    bool passes;
    bool is_judged = check_gates(flags, report, error) &&
                     (!flags->out || write_files(flags, report, write_csv, data, error)) &&
                     print_summary(flags, report, error) &&
                     gates_judge(report, flags->gates != NULL, &passes, error);
    return is_judged && !passes ? EXIT_FINDING : EXIT_OK;
}

static bool add_rows(const struct output_flags *flags, const struct stored_run *run,
                     struct report *report, GError **error)
{
    if (!flags->out)
        return result_add_rows(run, report, error);
    g_autofree char *csv = csv_path(flags, report);
    return result_add_rows_with_csv(run, report, csv_rows(flags), csv, error);
}

static struct report *build_report(const struct output_flags *flags, const struct stored_run *run,
                                   GError **error)
{
    bool is_lean = !flags->out && !flags->write_more;
    if (flags->merger && !flags->groupings && !flags->all_rows && merger_stop(flags->merger, run))
        return merger_take_report(flags->merger, run, is_lean, flags->out, error);
    struct report *report = report_new();
    report->is_lean = is_lean;
    if (!groupings_parse(flags->groupings, report->groupings, error) ||
        !result_add_totals(run, report, error) || !add_rows(flags, run, report, error))
        g_clear_pointer(&report, report_free);
    return report;
}

int output_run(const struct output_flags *flags, const struct stored_run *run, GError **error)
{
    struct report *report = build_report(flags, run, error);
    if (!report)
        return EXIT_OK;
    report->source_words = flags->source_words;
    struct run_fingerprint fingerprint = run_fingerprint_of(run);
    report->fingerprint = fingerprint.text;
    int status = output_report(flags, report, NULL, NULL, error);
    if (flags->write_more && !*error)
        flags->write_more(run, report, flags->more_data, error);
    report_free(report);
    return status;
}

static int output_if_ended_well(const struct output_flags *flags, const struct stored_run *run,
                                GError **error)
{
    if (run->state == RUN_REFUSED)
        return error_input(error, "%s", run->message);
    if (run->state == RUN_CANCELLED && views_of(run->plan->kind)->add_result) {
        struct output_flags without_gates = *flags;
        without_gates.gates = NULL;
        output_run(&without_gates, run, error);
        return !*error &&
               error_system(error, "the run was stopped (%s); its report has what was finished",
                            run->message);
    }
    if (run->state == RUN_CANCELLED)
        return error_system(error,
                            "the run was stopped (%s); the same command carries on from the "
                            "finished shards",
                            run->message);
    int status = output_run(flags, run, error);
    if (run->state == RUN_INCOMPLETE && !*error)
        error_system(error, "%s; the same command tries them again", run->message);
    return status;
}

static int with_run(const struct output_flags *flags, struct source *source, int64_t id,
                    __typeof__(output_run) *action, GError **error)
{
    struct stored_run *run = source_load(source, id, error);
    g_auto(GStrv) words = source_words(source);
    struct output_flags with_source = *flags;
    with_source.source_words = words;
    with_source.merger = source->mergers->len ? source->mergers->pdata[0] : NULL;
    int status = run ? action(&with_source, run, error) : EXIT_OK;
    stored_run_free(run);
    return status;
}

int output_stored_run(const struct output_flags *flags, struct source *source, int64_t id,
                      GError **error)
{
    return with_run(flags, source, id, output_run, error);
}

int output_own_run(const struct output_flags *flags, struct source *source, int64_t id,
                   GError **error)
{
    return with_run(flags, source, id, output_if_ended_well, error);
}
