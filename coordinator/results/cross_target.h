/* Compares two targets of a stored run, method by method. See dashboards/report/join.h. */
#pragma once

#include "coordinator/store/runs.h"
#include "dashboards/report/join.h"
#include "dashboards/report/report.h"

/* The names of a plan's targets, in its order. The caller unrefs the array; the names are
 * borrowed. */
GPtrArray *cross_target_names(const struct plan *plan);

/* Joins two targets. A NULL target defaults to the first of the run's other targets, and a NULL
 * metric to bytes. An unknown target is an ERROR_INPUT.
 *
 * This reads every row of both targets, so cache the result if the run has ended. In an unfinished
 * run, a method that the other target has not reached is JOIN_ABSENT. */
struct join *cross_target_join(const struct stored_run *run, const char *first_target,
                               const char *second_target, const char *metric,
                               const struct join_page *page, GError **error);

/* Joins the first target with each of the others, by size, unless the report is partial or lean. */
bool cross_target_add_to_report(const struct stored_run *run, struct report *report,
                                GError **error);
