/* What a stored run came to, so far or in the end. */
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

/* Adds the JITs, notices and summaries to a new report: its totals, which are cheap. It
 * also gives the report the views of the run's kind. */
bool result_add_totals(const struct stored_run *run, struct report *report, GError **error);
/* Then adds the rows, and finishes it with its examples. Listings that cannot be read are no error
 * here: see report->lost_diffs. */
bool result_add_rows(const struct stored_run *run, struct report *report, GError **error);
/* The same, writing contexts.csv on the way: reading the rows is most of a report's time. */
bool result_add_rows_with_csv(const struct stored_run *run, struct report *report,
                              enum comparison_rows which, const char *path, GError **error);

/* The enum listing_view in which a difference of this status can be seen. */
unsigned result_view_of(enum status status);
