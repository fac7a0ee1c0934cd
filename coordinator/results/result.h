/* Reads a stored run's results, finished or not, as rows or into a report. */
#pragma once

#include "coordinator/store/runs.h"
#include "dashboards/report/report.h"
#include "protocol/results/comparison.h"

/* False, with *error set, stops the walk. */
typedef bool (*result_row_fn)(const struct report_source *source, const struct row *row, void *data,
                              GError **error);

/* The rows of the finished shards, in the order of contexts.csv. */
bool result_each_row(const struct stored_run *run, enum comparison_rows which, result_row_fn on_row,
                     void *data, GError **error);

/* The first, cheap step of a report: adds the JITs, notices and summaries, and attaches the views
 * for the kind of run. */
bool result_add_totals(const struct stored_run *run, struct report *report, GError **error);
/* The second step: adds the rows and examples, and finishes the report. Unreadable listings are not
 * an error; see report->lost_diffs. */
bool result_add_rows(const struct stored_run *run, struct report *report, GError **error);
/* The same, also writing contexts.csv, so that the rows are read only once. */
bool result_add_rows_with_csv(const struct stored_run *run, struct report *report,
                              enum comparison_rows which, const char *path, GError **error);

/* The parts of those steps, for merge.h: the plan; the finished shards' summaries and notices, for
 * each of a NULL-ended list of reports; the rest of the first step; and the second without rows. */
void result_add_plan(const struct plan *plan, struct report *report);
bool result_add_heads(const struct stored_run *run, struct report **reports, GError **error);
void result_end_totals(const struct stored_run *run, struct report *report);
bool result_finish(const struct stored_run *run, struct report *report, GError **error);

/* The enum listing_view in which a difference of this status can be seen. */
unsigned result_view_of(enum status status);
