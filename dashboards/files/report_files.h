/* The files of an --out folder. */
#pragma once

#include "dashboards/report/report.h"

/* Writes report.md, report.html and report.json of a finished report into `folder`. */
bool report_files_write(const struct report *report, const char *folder, GError **error);
/* Writes comment.md. */
bool report_files_write_comment(const struct report *report, const char *folder, size_t max_bytes,
                                GError **error);

/* Only report.html and report.json. */
bool report_files_write_data(const struct report *report, const char *folder, GError **error);
bool report_files_write_text(const char *folder, const char *name, const char *text,
                             GError **error);
