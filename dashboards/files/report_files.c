#include "dashboards/files/report_files.h"

#include <stdlib.h>

#include "base/files.h"
#include "dashboards/data/report_json.h"
#include "dashboards/markdown/report_markdown.h"
#include "dashboards/web/report_html.h"

bool report_files_write_text(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return files_write(path, text_of(text), error);
}

static char *json_document(const struct report *report)
{
    json_auto_t *json = report_to_json(report);
    char *dump = json_dumps(json, JSON_INDENT(1) | REPORT_JSON_FLAGS);
    char *document = g_strconcat(dump, "\n", NULL);
    free(dump);
    return document;
}

bool report_files_write_data(const struct report *report, const char *folder, GError **error)
{
    g_autofree char *json = json_document(report);
    g_autofree char *html = report_html(report);
    return report_files_write_text(folder, "report.html", html, error) &&
           report_files_write_text(folder, "report.json", json, error);
}

bool report_files_write(const struct report *report, const char *folder, GError **error)
{
    g_autofree char *markdown = report_markdown(report);
    return report_files_write_text(folder, "report.md", markdown, error) &&
           report_files_write_data(report, folder, error);
}

bool report_files_write_comment(const struct report *report, const char *folder, size_t max_bytes,
                                GError **error)
{
    g_autofree char *comment = report_comment(report, max_bytes, error);
    return comment && report_files_write_text(folder, "comment.md", comment, error);
}
