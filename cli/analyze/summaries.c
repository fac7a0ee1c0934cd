#include "cli/analyze/summaries.h"

#include <errno.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/print.h"
#include "dashboards/files/report_files.h"
#include "dashboards/jit_analyze/accounting.h"
#include "dashboards/jit_analyze/as_report.h"
#include "dashboards/jit_analyze/exports.h"
#include "dashboards/jit_analyze/memory.h"

#define COLLECTION_NAME "listings"
#define EXIT_STATUS_MASK 0xFF

struct summaries {
    const struct analysis *analysis;
    const struct analyze_flags *flags;
    struct deltas *deltas;
    unsigned count; /* none if the files hold only memory statistics */
    GString *text;
    GString *markdown;
};

/* Adds a part of our own to both forms, and empties it. */
static void add_part(struct summaries *summaries, GString *part)
{
    if (part->len == 0)
        return;
    g_string_append_printf(summaries->text, "%s%s", summaries->text->len ? "\n" : "", part->str);
    g_string_append_printf(summaries->markdown, "```\n%s```\n\n", part->str);
    g_string_truncate(part, 0);
}

static void add_metrics(struct summaries *summaries)
{
    const struct analyze_flags *flags = summaries->flags;
    unsigned files = flags->skip_text_diff || flags->count == 0
                         ? 0
                         : accounting_files_with_text_diffs(summaries->analysis);
    for (unsigned i = 0; i < summaries->count; i++) {
        struct layout layout;
        deltas_init(&summaries->deltas[i], summaries->analysis, flags->metrics->pdata[i],
                    !flags->no_reconcile);
        layout_init(&layout, summaries->analysis, &summaries->deltas[i], &flags->layout);
        if (files)
            g_string_append_printf(summaries->text, "Found %u files with textual diffs.\n", files);
        layout_append_text(summaries->text, &layout);
        layout_append_markdown(summaries->markdown, &layout);
        layout_fini(&layout);
    }
}

static void add_memory(struct summaries *summaries, GString *part)
{
    struct memstats sides[SIDE_COUNT] = {0};
    FOR_EACH_SIDE (side)
        analysis_sum_memory(summaries->analysis, side, &sides[side]);
    if (summaries->flags->memory || sides[SIDE_BASE].methods || sides[SIDE_DIFF].methods)
        memory_append(part, sides);
    FOR_EACH_SIDE (side)
        metrics_fini(&sides[side].figures);
    add_part(summaries, part);
}

static void compose(struct summaries *summaries)
{
    const struct analysis *analysis = summaries->analysis;
    const struct analyze_flags *flags = summaries->flags;
    g_autoptr(GString) part = g_string_new(NULL);
    g_autoptr(GPtrArray) warnings = accounting_warnings(analysis);
    for (unsigned i = 0; i < warnings->len; i++)
        g_string_append_printf(part, "Warning: %s\n", (const char *)warnings->pdata[i]);
    accounting_append_damage(part, analysis);
    add_part(summaries, part);

    add_metrics(summaries);
    if (summaries->count > 0 && flags->count > 0) {
        accounting_append_statuses(part, analysis, flags->skip_text_diff ? 0 : flags->layout.count);
        if (summaries->deltas[0].paired_by_order)
            g_string_append(part, "\nListings that share a name and tier in one file were paired "
                                  "by their order, after any that have equal code.\n");
        add_part(summaries, part);
    }
    add_memory(summaries, part);
    if (flags->warn)
        layout_append_warnings(summaries->text, analysis);
}

typedef void (*export_fn)(FILE *out, const struct summaries *summaries);

static void export_markdown(FILE *out, const struct summaries *summaries)
{
    fputs(summaries->markdown->str, out);
}

static void export_tsv(FILE *out, const struct summaries *summaries)
{
    exports_write_tsv(out, summaries->deltas, summaries->count);
}

static void export_json(FILE *out, const struct summaries *summaries)
{
    exports_write_json(out, summaries->deltas, summaries->count);
}

static bool write_export(const struct summaries *summaries, const char *path, export_fn export,
                         GError **error)
{
    if (!path)
        return true;
    FILE *out = fopen(path, "we");
    if (!out)
        return error_input(error, "cannot write %s: %s", path, g_strerror(errno));
    export(out, summaries);
    bool failed = ferror(out);
    return (fclose(out) == 0 && !failed) || error_errno(error, "cannot write %s", path);
}

static bool write_report(const struct analysis *analysis, const struct analyze_flags *flags,
                         GError **error)
{
    if (!flags->csv && !flags->out)
        return true;
    if (flags->out && !files_make_folder(flags->out, 0777, error))
        return error_blame_input(error);
    g_autofree char *rows = flags->out ? g_build_filename(flags->out, "contexts.csv", NULL) : NULL;
    struct report *report = as_report_new(analysis, COLLECTION_NAME, flags->view);
    bool written =
        (!flags->csv ||
         as_report_write_csv(analysis, COLLECTION_NAME, report, flags->csv, error)) &&
        (!flags->out ||
         (as_report_write_csv(analysis, COLLECTION_NAME, report, rows, error) &&
          report_files_write(report, flags->out, error) &&
          report_files_write_comment(report, flags->out, flags->comment_bytes, error))) &&
        (!report->lost_diffs || error_system(error, "%s", report->lost_diffs));
    report_free(report);
    return written;
}

/* Deletes nothing that a user named, that is damaged, or that could not be ranked. */
static void retain_only_top_files(const struct summaries *summaries)
{
    g_autoptr(GHashTable) top = g_hash_table_new(NULL, NULL);
    unsigned most = summaries->flags->layout.count;
    bool ranked = summaries->analysis->by_file_name && summaries->count > 0 && most > 0;
    for (unsigned i = 0; i < summaries->count; i++) {
        ranked &= summaries->deltas[i].total.known;
        for (enum move move = MOVE_DOWN; move <= MOVE_UP; move++) {
            g_autoptr(GPtrArray) files = layout_top_files(&summaries->deltas[i], move);
            for (unsigned j = 0; j < MIN(files->len, most); j++)
                g_hash_table_add(top, (void *)((const struct file_delta *)files->pdata[j])->file);
        }
    }
    unsigned deleted = 0;
    for (unsigned i = 0; i < summaries->analysis->files->len && ranked; i++) {
        const struct analysis_file *file = summaries->analysis->files->pdata[i];
        if (analysis_file_is_paired(file) && !g_hash_table_contains(top, file) &&
            !file->damaged[SIDE_BASE] && !file->damaged[SIDE_DIFF])
            FOR_EACH_SIDE (side)
                deleted += unlink(file->paths[side]->pdata[0]) == 0;
    }
    printf("Deleted %u .dasm files.\n", deleted);
}

static bool has_listings(const struct analysis *analysis)
{
    for (unsigned i = 0; i < analysis->files->len; i++)
        if (((const struct analysis_file *)analysis->files->pdata[i])->contexts->len)
            return true;
    return false;
}

/* jit-analyze's is -1 for each metric whose total moved. */
static int exit_status(const struct summaries *summaries, GError **error)
{
    int status = 0;
    bool any_counted = summaries->count == 0;
    for (unsigned i = 0; i < summaries->count; i++) {
        status -= pair_delta(summaries->deltas[i].total) != 0;
        any_counted |= summaries->deltas[i].total.known;
    }
    for (enum status kind = STATUS_CHANGED; status_is_compared(kind) && !any_counted; kind++)
        any_counted = analysis_status_count(summaries->analysis, kind) > 0;
    if (!any_counted)
        return error_input(error,
                           "nothing was compared: no method has a whole listing on both "
                           "sides%s",
                           summaries->analysis->by_file_name
                               ? " in files of one name; --concat-files pairs across files"
                               : "");
    if (status == 0 && accounting_is_incomplete(summaries->analysis))
        return EXIT_FINDING;
    return status & EXIT_STATUS_MASK;
}

int analyze_summarise(const struct analysis *analysis, const struct analyze_flags *flags,
                      GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) markdown = g_string_new(NULL);
    g_autofree struct deltas *deltas = g_new(struct deltas, flags->metrics->len);
    struct summaries summaries = {
        analysis, flags, deltas, has_listings(analysis) ? flags->metrics->len : 0, text, markdown,
    };
    compose(&summaries);

    int status = EXIT_OK;
    if (print_text(text->str, error) &&
        write_export(&summaries, flags->md, export_markdown, error) &&
        write_export(&summaries, flags->tsv, export_tsv, error) &&
        write_export(&summaries, flags->json, export_json, error) &&
        write_report(analysis, flags, error)) {
        if (flags->retain_only_top_files)
            retain_only_top_files(&summaries);
        status = exit_status(&summaries, error);
    }
    for (unsigned i = 0; i < summaries.count; i++)
        deltas_fini(&deltas[i]);
    return status;
}
