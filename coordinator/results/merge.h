/* A run's report, built from its shards in the order in which they finish. */
#pragma once

#include "coordinator/store/runs.h"
#include "dashboards/report/report.h"

struct merge;

/* Whether a run is worth it, and of a kind whose views can take rows before the totals. */
bool merge_suits(const struct plan *plan);

/* With `keeps_csv`, it also prepares the lines of contexts.csv. Every later call must be given the
 * same run, as the store had it then or later. After a failure, only free it. */
struct merge *merge_new(const struct stored_run *run, bool keeps_csv);
void merge_free(struct merge *merge);

/* Adds up to `most` of the finished shards that it lacks, and says how many in *added. */
bool merge_catch_up(struct merge *merge, const struct stored_run *run, unsigned most,
                    unsigned *added, GError **error);

/* What result_add_totals() and report_finish() would give. */
struct report *merge_take_totals(struct merge *merge, const struct stored_run *run);
/* What result_add_totals() and result_add_rows() would give, without groupings. */
struct report *merge_take_report(struct merge *merge, const struct stored_run *run, bool is_lean,
                                 GError **error);
/* Writes the rows that are not `same`, for the report that was taken. */
bool merge_write_csv(const struct merge *merge, const struct stored_run *run,
                     const struct report *report, const char *path, GError **error);
