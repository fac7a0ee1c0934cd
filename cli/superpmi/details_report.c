#include "cli/superpmi/details_report.h"

#include "base/files.h"
#include "dashboards/data/contexts_csv.h"
#include "dashboards/kinds/views.h"
#include "dashboards/report/coverage.h"
#include "jit/engines/superpmi/details.h"
#include "jit/engines/superpmi/mch.h"

struct reading {
    struct report_source source;
    struct report *report;
    struct summary *summary;
    struct contexts_csv *csv;
    bool all_rows;
};

static bool add_to_report(struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    const struct reading *reading = data;
    summary_add_row(reading->summary, row);
    report_add_row(reading->report, &reading->source, row);
    return true;
}

static bool add_to_csv(struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    const struct reading *reading = data;
    if (reading->all_rows || row->status != STATUS_SAME)
        contexts_csv_add(reading->csv, &reading->source, row);
    return true;
}

/* Into the CSV if there is one, else into the report. */
static bool read_file(struct reading *reading, const char *path, const char *name, GError **error)
{
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    if (!file)
        return error_blame_input(error);
    const struct target *target = mch_named_target(path);
    reading->source =
        (struct report_source){.target = target ? target->name : "unknown", .collection = name};
    if (reading->csv)
        return details_read(content, SIDE_COUNT, add_to_csv, reading, error);

    report_add_collection(reading->report, reading->source.target, name);
    reading->summary = summary_new();
    bool read = details_read(content, SIDE_COUNT, add_to_report, reading, error);
    report_add_summary(reading->report, &reading->source, reading->summary);
    summary_free(reading->summary);
    if (!read)
        g_prefix_error(error, "%s: ", path);
    return read;
}

static bool read_files(struct reading *reading, GStrv paths, GError **error)
{
    for (GStrv path = paths; *path; path++) {
        g_autofree char *name =
            paths[1] ? g_filename_display_name(*path) : g_filename_display_basename(*path);
        if (g_strv_contains((const char *const *)path + 1, *path))
            return error_input(error, "%s is named twice", *path);
        if (!read_file(reading, *path, name, error))
            return false;
    }
    return true;
}

static bool write_csv(const struct report *report, enum comparison_rows which, const char *path,
                      void *data, GError **error)
{
    struct reading reading = {.csv = contexts_csv_open(path, report, error),
                              .all_rows = which == ROWS_ALL};
    if (!reading.csv)
        return false;
    if (read_files(&reading, data, error))
        return contexts_csv_close(reading.csv, error);
    contexts_csv_abandon(reading.csv);
    return false;
}

int details_report(const struct output_flags *flags, GStrv paths, GError **error)
{
    struct reading reading = {.report = report_new()};
    int status = EXIT_OK;
    if (output_flags_check(flags, error) &&
        groupings_parse(flags->groupings, reading.report->groupings, error) &&
        read_files(&reading, paths, error)) {
        coverage_check(reading.report);
        views_attach(reading.report, NULL, NULL);
        report_finish(reading.report, NULL, NULL);
        status = output_report(flags, reading.report, write_csv, paths, error);
    }
    report_free(reading.report);
    return status;
}
