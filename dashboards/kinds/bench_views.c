/* The views of a run of benchmarks. */
#include "dashboards/data/bench_data.h"
#include "dashboards/files/report_files.h"
#include "dashboards/kinds/bench_text.h"
#include "dashboards/kinds/views.h"
#include "dashboards/markdown/report_markdown.h"
#include "protocol/plan/plan.h"

static void begin(struct report *report, const json_t *settings)
{
    bench_begin(report, settings);
    report->extend_json = bench_extend_json;
}

static json_t *to_json(const struct report *report, enum report_detail detail)
{
    json_t *json = report_to_json_in(report, detail);
    if (detail < REPORT_PAGE)
        json_object_del(json_object_get(json, "bench"), "benchmarks");
    return json;
}

static bool write_markdown(const struct report *report, const char *folder, const char *name,
                           size_t max_bytes, GError **error)
{
    g_autofree char *text = bench_text_markdown(report, max_bytes, error);
    return text && report_files_write_text(folder, name, text, error);
}

/* report.json, without its figures on code, and with the keys of its "bench" at the top. */
static char *bench_document(const struct report *report)
{
    json_auto_t *json = report_to_json(report);
    json_object_update(json, json_object_get(json, "bench"));
    for (const char *const *key = (const char *[]){"bench", "targets", "joins", NULL}; *key; key++)
        json_object_del(json, *key);
    return json_dumps(json, JSON_INDENT(1) | REPORT_JSON_FLAGS);
}

static bool write_files(const struct report *report, const char *folder, size_t comment_max_bytes,
                        GError **error)
{
    g_autofree char *json = bench_document(report);
    g_autofree char *csv = bench_to_csv(report);
    return report_files_write_text(folder, "bench.json", json, error) &&
           report_files_write_text(folder, "bench.csv", csv, error) &&
           report_files_write_data(report, folder, error) &&
           write_markdown(report, folder, "bench.md", REPORT_MAX_BYTES, error) &&
           write_markdown(report, folder, "comment.md", comment_max_bytes, error);
}

const struct kind_views bench_views = {
    .kind = PLAN_BENCH_KIND,
    .begin = begin,
    .add_result = bench_add_result,
    .to_text = bench_text_terminal,
    .to_json = to_json,
    .write_files = write_files,
    .page_name = "bench.md",
    .csv_name = "contexts.csv",
};
