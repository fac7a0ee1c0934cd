#include "dashboards/jit_analyze/as_report.h"

#include "dashboards/data/contexts_csv.h"
#include "dashboards/jit_analyze/accounting.h"
#include "jit/normal/listing_diff.h"

/* A context as a row of a report, with the strings that an analysis does not keep. */
struct full_row {
    struct report_source source;
    struct row row;
};

static struct full_row full_row_of(const struct analysis *analysis, const char *collection,
                                   unsigned file_index, unsigned index)
{
    const struct analysis_file *file = analysis->files->pdata[file_index];
    const struct analysis_context *context = file->contexts->pdata[index];
    struct full_row full = {
        .source = {context->target, collection, analysis_file_name(file), file_index},
        .row = context->row,
    };
    full.row.context = analysis_context_name(analysis, file, index);
    FOR_EACH_SIDE (side)
        full.row.sides[side].note = analysis_describe_damage(context, side);
    return full;
}

static void full_row_fini(struct full_row *full)
{
    g_free(full->row.context);
    FOR_EACH_SIDE (side)
        g_free(full->row.sides[side].note);
}

struct example_source {
    const struct analysis *analysis;
    unsigned view;
    GError *failure;
};

static char *diff_of(const struct report_source *source, const struct row *row,
                     unsigned context_lines, void *data)
{
    struct example_source *from = data;
    const struct analysis_file *file = from->analysis->files->pdata[source->shard];
    const struct analysis_context *context = analysis_find_context(file, row->context);
    struct analysis_listings listings = {0};
    unsigned view = from->view | (row->status == STATUS_GC_ONLY ? VIEW_GC : 0);
    char *hunks = NULL;
    if (context->listings[SIDE_BASE].text_bytes && !from->failure &&
        analysis_load_listings(from->analysis, context, &listings, &from->failure))
        hunks = listing_diff(listings.texts, view, context_lines);
    analysis_listings_fini(&listings);
    return hunks;
}

static void add_file(struct report *report, const struct analysis *analysis, const char *collection,
                     unsigned file_index)
{
    const struct analysis_file *file = analysis->files->pdata[file_index];
    struct report_source source = {0};
    struct summary *summary = NULL;
    for (unsigned i = 0; i < file->contexts->len; i++) {
        struct full_row full = full_row_of(analysis, collection, file_index, i);
        if (summary && full.source.target != source.target) {
            report_add_summary(report, &source, summary);
            g_clear_pointer(&summary, summary_free);
        }
        summary = summary ? summary : summary_new();
        source = full.source;
        summary_add_row(summary, &full.row);
        report_add_row(report, &source, &full.row);
        full_row_fini(&full);
    }
    if (summary) {
        report_add_summary(report, &source, summary);
        summary_free(summary);
    }
}

struct report *as_report_new(const struct analysis *analysis, const char *collection, unsigned view)
{
    struct report *report = report_new();
    for (unsigned i = 0; i < analysis->files->len; i++)
        add_file(report, analysis, collection, i);
    g_autoptr(GPtrArray) warnings = accounting_warnings(analysis);
    for (unsigned i = 0; i < warnings->len; i++)
        report_add_notice(report, NOTICE_WARNING, warnings->pdata[i]);
    if (report->targets->len == 0)
        report_add_notice(report, NOTICE_NOTE,
                          "The files hold memory statistics and no listings: "
                          "the printed summary and --md compare them.");
    struct example_source source = {analysis, view, NULL};
    report_finish(report, diff_of, &source);
    report_note_lost_diffs(report, source.failure);
    return report;
}

bool as_report_write_csv(const struct analysis *analysis, const char *collection,
                         const struct report *report, const char *path, GError **error)
{
    struct contexts_csv *csv = contexts_csv_open(path, report, error);
    if (!csv)
        return error_blame_input(error);
    for (unsigned i = 0; i < analysis->files->len; i++) {
        const struct analysis_file *file = analysis->files->pdata[i];
        for (unsigned j = 0; j < file->contexts->len; j++) {
            struct full_row full = full_row_of(analysis, collection, i, j);
            contexts_csv_add(csv, &full.source, &full.row);
            full_row_fini(&full);
        }
    }
    return contexts_csv_close(csv, error);
}
