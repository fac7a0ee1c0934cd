/* contexts.csv: a line for each row, in the order given. */
#pragma once

#include "dashboards/report/report.h"

struct contexts_csv;

/* The report's summaries decide which metrics get a column beyond the fixed ones. */
struct contexts_csv *contexts_csv_open(const char *path, const struct report *report,
                                       GError **error);
void contexts_csv_add(struct contexts_csv *csv, const struct report_source *source,
                      const struct row *row);
/* Commits the file and frees `csv`. False if any write failed. */
bool contexts_csv_close(struct contexts_csv *csv, GError **error);
/* Frees `csv` without committing, which leaves an earlier file as it was. */
void contexts_csv_abandon(struct contexts_csv *csv);

/* Makes lines ahead of time, in memory and with no header. End it with contexts_csv_abandon(). */
struct contexts_csv *contexts_csv_new(const struct report *report);
/* Those added since the last call. */
GBytes *contexts_csv_take_lines(struct contexts_csv *csv);
/* They fit a file of the same report, even if it has grown, as long as this count is the same. */
unsigned contexts_csv_count_metrics(const struct contexts_csv *csv);
void contexts_csv_add_lines(struct contexts_csv *csv, struct text lines);
