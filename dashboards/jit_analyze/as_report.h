/* An analysis in the forms that a run of the farm has. */
#pragma once

#include "dashboards/report/report.h"
#include "jit/analysis/analysis.h"

/* Finished. It has example diffs if the analysis kept its listings. */
struct report *as_report_new(const struct analysis *analysis, const char *collection,
                             unsigned view);
/* Writes every row. */
bool as_report_write_csv(const struct analysis *analysis, const char *collection,
                         const struct report *report, const char *path, GError **error);
