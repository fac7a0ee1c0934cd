#include "dashboards/kinds/views.h"

#include "dashboards/files/report_files.h"
#include "dashboards/report/screening.h"
#include "dashboards/terminal/terminal.h"
#include "protocol/plan/plan.h"

static bool write_diff_files(const struct report *report, const char *folder,
                             size_t comment_max_bytes, GError **error)
{
    return report_files_write(report, folder, error) &&
           report_files_write_comment(report, folder, comment_max_bytes, error);
}

static const struct kind_views diff_views = {
    .to_text = terminal_summary,
    .to_json = report_to_json_in,
    .write_files = write_diff_files,
    .page_name = "report.md",
    .csv_name = "contexts.csv",
};

static const struct kind_views *const own_views[] = {&replay_views, &timing_views, &bench_views};

const struct kind_views *views_of(const char *kind)
{
    for (size_t i = 0; i < G_N_ELEMENTS(own_views); i++)
        if (g_strcmp0(own_views[i]->kind, kind) == 0)
            return own_views[i];
    return &diff_views;
}

void views_attach(struct report *report, const char *kind, const json_t *settings)
{
    report->views = views_of(kind);
    if (g_strcmp0(kind, PLAN_SCREENED_KIND) == 0)
        screening_add_notices(report);
    if (report->views->begin)
        report->views->begin(report, settings);
}
