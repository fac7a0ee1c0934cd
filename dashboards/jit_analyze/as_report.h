/* Turns an analysis into the report and the contexts.csv that `jitfarm diff` writes. */
#pragma once

#include "dashboards/report/report.h"
#include "jit/analysis/analysis.h"

/* The report needs no report_finish(). It has example diffs if the analysis kept its listings. */
struct report *as_report_new(const struct analysis *analysis, const char *collection,
                             unsigned view);
/* Writes every row. */
bool as_report_write_csv(const struct analysis *analysis, const char *collection,
                         const struct report *report, const char *path, GError **error);
