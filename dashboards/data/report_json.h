/* report.json, whose format docs/reports.md describes. */
#pragma once

#include "dashboards/report/report.h"

/* Raise it when a key goes or changes its meaning; a new key needs no new version. */
#define REPORT_JSON_VERSION 1
/* For json_dumps(): enough digits for a percentage, without a double's noise. */
#define REPORT_JSON_FLAGS JSON_REAL_PRECISION(15)

json_t *report_to_json(const struct report *report);

/* How much of report.json to give. Each level includes the one before; see docs/api.md. */
enum report_detail {
    REPORT_BRIEF,
    REPORT_TOTALS,
    REPORT_PAGE, /* from here on, the report must have been given its rows */
    REPORT_WHOLE,
};

const char *report_detail_name(enum report_detail detail);
bool report_detail_parse(const char *name, enum report_detail *detail, GError **error);
json_t *report_to_json_in(const struct report *report, enum report_detail detail);

/* The parts that other documents share. */
json_t *report_number_to_json(fixed value);
json_t *report_percent_to_json(struct percent percent);
json_t *report_row_to_json(const struct report_source *source, const struct row *row);
/* The same with its target, for a list that mixes targets. */
json_t *report_placed_row_to_json(const struct report_source *source, const struct row *row);
json_t *report_kept_to_json(const struct kept_row *kept);
json_t *report_ranking_to_json(const struct ranking *ranking);
json_t *report_patterns_to_json(const struct patterns *patterns);
json_t *report_groups_to_json(const struct report *report, const struct report_target *target);
/* `spreads` supplies the medians: a target's array, or NULL. */
json_t *report_totals_to_json(const struct report *report, const struct summary *summary,
                              const struct spread *spreads);
