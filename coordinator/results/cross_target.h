/* The join of two targets of a stored run. */
#pragma once

#include "coordinator/store/runs.h"
#include "dashboards/report/join.h"
#include "dashboards/report/report.h"

/* The names of a plan's targets, in its order. The caller unrefs the array alone. */
GPtrArray *cross_target_names(const struct plan *plan);

/* A finished join that keeps `most` entries of each kind, or all for 0. A NULL target stands for
 * the run's first other one, and a NULL metric for bytes. It is an ERROR_INPUT if the run lacks
 * a target. It reads every row of the two targets, so keep the result of a run that has ended.
 * In a run that has not, a method whose partner is yet to come is JOIN_ABSENT. */
struct join *cross_target_join(const struct stored_run *run, const char *first_target,
                               const char *second_target, const char *metric, unsigned most,
                               GError **error);

/* Joins the first target with each of the others, by size, unless the report is partial or lean. */
bool cross_target_add_to_report(const struct stored_run *run, struct report *report,
                                GError **error);
