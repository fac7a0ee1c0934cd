/* The views of a timing pass, which compares no code and so has no verdict on it. */
#include "dashboards/files/report_files.h"
#include "dashboards/kinds/throughput_view.h"
#include "dashboards/kinds/views.h"
#include "protocol/plan/job_spec.h"

static void add_row(void *throughput, const struct report_source *source, const struct row *row)
{
    throughput_add_row(throughput, source, row);
}

static void begin(struct report *report, const json_t *settings)
{
    report->own_verdict = "timed";
    report->own = throughput_new(report, report->run,
                                 json_integer_value(json_object_get(settings, "rounds")));
    report->free_own = (GDestroyNotify)throughput_free;
    report->on_row = add_row;
}

static char *to_text(const struct report *report, bool colour G_GNUC_UNUSED)
{
    return throughput_view_text(report->own);
}

static json_t *to_json(const struct report *report, enum report_detail detail)
{
    json_t *json = report_to_json_in(report, detail);
    json_object_update_new(json, json_pack("{sn ss so}", "verdict", "title", "timing pass",
                                           "throughput", throughput_view_json(report->own)));
    return json;
}

static bool write_files(const struct report *report, const char *folder,
                        size_t comment_max_bytes G_GNUC_UNUSED, GError **error)
{
    g_autofree char *markdown = throughput_view_markdown(report->own);
    json_auto_t *json = throughput_view_json(report->own);
    g_autofree char *json_text = json_dumps(json, JSON_INDENT(1) | REPORT_JSON_FLAGS);
    return report_files_write_text(folder, "throughput.md", markdown, error) &&
           report_files_write_text(folder, "throughput.json", json_text, error);
}

const struct kind_views timing_views = {
    .kind = JOB_TIMING,
    .begin = begin,
    .to_text = to_text,
    .to_json = to_json,
    .write_files = write_files,
    .page_name = "throughput.md",
    .csv_name = "throughput.csv",
};
