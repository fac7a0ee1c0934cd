/* report.json, whose format docs/reports.md describes. */
#pragma once

#include "protocol/report.h"

/* Raise it when a key goes or changes its meaning; a new key needs no new version. */
#define REPORT_JSON_VERSION 1
/* For json_dumps(): enough digits for a percentage, without a double's noise. */
#define REPORT_JSON_FLAGS JSON_REAL_PRECISION(15)

json_t *report_to_json(const struct report *report);

/* The parts that other documents share. */
json_t *report_number_to_json(fixed value);
json_t *report_row_to_json(const struct report_source *source, const struct row *row);
/* `spreads` is a target's, for the medians, or NULL. */
json_t *report_totals_to_json(const struct summary *summary, const struct spread *spreads);
