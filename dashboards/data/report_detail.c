/* report.json with less in it, for pages that show only part. */
#include "dashboards/data/report_json.h"

static const char *const names[] = {"glance", "totals", "page", "whole"};

const char *report_detail_name(enum report_detail detail)
{
    return names[detail];
}

bool report_detail_parse(const char *name, enum report_detail *detail, GError **error)
{
    for (*detail = REPORT_BRIEF; *detail <= REPORT_WHOLE; (*detail)++)
        if (g_str_equal(names[*detail], name))
            return true;
    return error_input(error, "there is no detail '%s'; choose glance, totals, page or whole",
                       name);
}

/* Headline metrics go first, where a list that is cut short keeps them. */
static void sort_metrics(json_t *totals, bool keep_counters)
{
    json_t *headlines = json_array();
    json_auto_t *counters = json_array();
    size_t i;
    json_t *metric;
    json_array_foreach (json_object_get(totals, "metrics"), i, metric) {
        const char *name = json_string_value(json_object_get(metric, "metric"));
        json_array_append(metric_is_headline(name) ? headlines : counters, metric);
    }
    if (keep_counters)
        json_array_extend(headlines, counters);
    json_object_set_new(totals, "metrics", headlines);
}

static void thin_out(json_t *target, enum report_detail detail)
{
    sort_metrics(target, detail == REPORT_PAGE);
    size_t i;
    json_t *collection;
    json_array_foreach (json_object_get(target, "collections"), i, collection) {
        sort_metrics(collection, false);
        json_object_del(collection, "examples");
    }
    if (detail == REPORT_BRIEF)
        json_array_clear(json_object_get(target, "collections"));
}

json_t *report_to_json_in(const struct report *report, enum report_detail detail)
{
    json_t *json = report_to_json(report);
    size_t i;
    json_t *target;
    if (detail == REPORT_WHOLE)
        return json;
    json_object_del(json, "joins");
    json_array_foreach (json_object_get(json, "targets"), i, target)
        thin_out(target, detail);
    return json;
}
