/* A target's patterns and groups, as report.json has them. */
#include "base/json.h"
#include "dashboards/data/report_json.h"

#define GROUPS_LISTED 1000

static json_t *sums_to_json(struct sums sums, unsigned headline)
{
    struct measure measure = headline_measure(headline);
    return json_pack("{ss sb sI so so so so}", "metric", measure.metric, "estimated",
                     measure.estimated, "contexts", (json_int_t)sums.count, "base",
                     report_number_to_json(sums.base), "diff", report_number_to_json(sums.diff),
                     "delta", report_number_to_json(sums_delta(sums)), "geomean_percent",
                     report_percent_to_json(sums_geomean(sums)));
}

/* Adds to `json`, and returns it. */
static json_t *with_totals(json_t *json, const struct group_totals *totals)
{
    json_t *metrics = json_array();
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        if (totals->sums[headline].count > 0)
            json_array_append_new(metrics, sums_to_json(totals->sums[headline], headline));
    json_object_update_new(json,
                           json_pack("{sI sI sI so}", "contexts", (json_int_t)totals->contexts,
                                     "methods", (json_int_t)totals->methods, "wholly_explained",
                                     (json_int_t)totals->wholes, "metrics", metrics));
    return json;
}

static json_t *remainder_to_json(const struct groups *groups, unsigned shown)
{
    struct group_totals rest = groups_remainder(groups, shown);
    return with_totals(json_object(), &rest);
}

static json_t *common_to_json(const struct common_pattern *pattern)
{
    json_t *json = with_totals(json_pack("{so}", "pattern", json_from_string(pattern->group->key)),
                               &pattern->group->totals);
    json_object_set_new(json, "example",
                        json_pack("{so so}", "row", report_kept_to_json(pattern->smallest), "text",
                                  json_from_string(pattern->text)));
    return json;
}

static json_t *regressions_to_json(const struct regressions *regressions)
{
    return json_pack("{sI so}", "contexts", (json_int_t)regressions->count, "worst",
                     report_ranking_to_json(&regressions->worst));
}

json_t *report_patterns_to_json(const struct patterns *patterns)
{
    json_t *common = json_array();
    for (unsigned i = 0; i < patterns->common_count; i++)
        json_array_append_new(common, common_to_json(&patterns->common[i]));
    return json_pack("{so so s{so so}}", "common", common, "remainder",
                     remainder_to_json(&patterns->groups, patterns->common_count),
                     "unexplained_regressions", METRIC_BYTES,
                     regressions_to_json(&patterns->unexplained[REGRESSION_SIZE]), METRIC_PERFSCORE,
                     regressions_to_json(&patterns->unexplained[REGRESSION_PERFSCORE]));
}

static json_t *groups_to_json(const struct groups *groups)
{
    unsigned shown = MIN(groups->sorted->len, GROUPS_LISTED);
    json_t *list = json_array();
    for (unsigned i = 0; i < shown; i++) {
        const struct group *group = groups_at(groups, i);
        json_array_append_new(
            list,
            with_totals(json_pack("{so}", "name", json_from_string(group->key)), &group->totals));
    }
    return json_pack("{so so}", "largest", list, "remainder", remainder_to_json(groups, shown));
}

json_t *report_groups_to_json(const struct report *report, const struct report_target *target)
{
    json_t *json = json_object();
    for (enum grouping grouping = 0; grouping < GROUPING_COUNT; grouping++)
        if (report->groupings[grouping])
            json_object_set_new(json, grouping_name(grouping),
                                groups_to_json(&target->groups[grouping]));
    return json;
}
