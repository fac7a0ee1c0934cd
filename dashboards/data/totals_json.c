/* The sums of a target or a collection, as report.json has them. */
#include <math.h>

#include "base/json.h"
#include "dashboards/data/report_json.h"

json_t *report_number_to_json(fixed value)
{
    bool is_exact_integer = value % FIXED_ONE == 0 && ABS(value) < fixed_from_int(1LL << 53);
    return is_exact_integer ? json_integer((json_int_t)(value / FIXED_ONE))
                            : json_real(fixed_to_double(value));
}

json_t *report_percent_to_json(struct percent percent)
{
    return percent.known ? json_real(round(percent.value * 1e4) / 1e4 + 0.0) : json_null();
}

static json_t *moves_to_json(struct sums sums)
{
    return json_pack("{sI so}", "contexts", (json_int_t)sums.count, "delta",
                     report_number_to_json(sums_delta(sums)));
}

static json_t *statistics_to_json(const struct tally *tally, const struct spread *spread,
                                  enum scope scopes)
{
    struct statistics statistics = statistics_of(tally, spread, scopes);
    struct sums sums = statistics.sums;
    if (sums.count == 0)
        return json_null();
    json_t *exact = json_pack("{ss ss ss}", "base", fixed_format_exact(sums.base).text, "diff",
                              fixed_format_exact(sums.diff).text, "delta",
                              fixed_format_exact(sums_delta(sums)).text);
    json_t *json = json_pack("{sI}", "contexts", (json_int_t)sums.count);
    json_object_set_new(json, "base", report_number_to_json(sums.base));
    json_object_set_new(json, "diff", report_number_to_json(sums.diff));
    json_object_set_new(json, "delta", report_number_to_json(sums_delta(sums)));
    json_object_set_new(json, "exact", exact);
    json_object_set_new(json, "down", moves_to_json(statistics.falls));
    json_object_set_new(json, "up", moves_to_json(statistics.rises));
    json_object_set_new(json, "sum_percent", report_percent_to_json(statistics.change));
    json_object_set_new(json, "geomean_percent", report_percent_to_json(statistics.geomean));
    json_object_set_new(json, "median_percent", report_percent_to_json(statistics.median));
    return json;
}

static json_t *mover_to_json(const struct mover *mover)
{
    if (!mover || !mover->method)
        return json_null();
    return json_pack("{so so so}", "method", json_from_string(mover->method), "base",
                     report_number_to_json(mover->base), "diff",
                     report_number_to_json(mover->diff));
}

static json_t *sides_to_json(const fixed values[SIDE_COUNT])
{
    return json_pack("{so so}", "base", report_number_to_json(values[SIDE_BASE]), "diff",
                     report_number_to_json(values[SIDE_DIFF]));
}

static const struct spread *spread_of(const struct spread *spreads, struct measure measure)
{
    for (unsigned headline = measure.estimated; spreads && headline < HEADLINE_COUNT; headline += 2)
        if (strcmp(headline_measure(headline).metric, measure.metric) == 0)
            return &spreads[headline];
    return NULL;
}

static json_t *measure_to_json(const struct summary *summary, struct measure measure,
                               const struct spread *spread)
{
    struct tally tally = summary_tally(summary, measure, OPTS_ALL);
    json_t *json = json_pack("{ss sb}", "metric", measure.metric, "estimated", measure.estimated);
    json_object_set_new(json, "all", statistics_to_json(&tally, spread, SCOPE_ALL));
    json_object_set_new(json, "diffs", statistics_to_json(&tally, spread, SCOPE_DIFFS));
    json_object_set_new(json, "unpaired", sides_to_json(tally.unpaired));
    if (tally.unsure > 0)
        json_object_set_new(json, "unsure", json_integer((json_int_t)tally.unsure));
    if (!metric_is_headline(measure.metric))
        return json;

    struct tally minopts = summary_tally(summary, measure, OPTS_MIN);
    struct tally fullopts = summary_tally(summary, measure, OPTS_FULL);
    struct caveats caveats = caveats_of(&tally, summary_extremes(summary, measure));
    json_object_set_new(json, "address_only", statistics_to_json(&tally, spread, SCOPE_ADDRESSES));
    json_object_set_new(json, "minopts", statistics_to_json(&minopts, NULL, SCOPE_ALL));
    json_object_set_new(json, "fullopts", statistics_to_json(&fullopts, NULL, SCOPE_ALL));
    json_object_set_new(json, "sum_and_geomean_disagree", json_boolean(caveats.disagree));
    json_object_set_new(json, "owner_of_change", mover_to_json(caveats.owner));
    json_object_set_new(json, "owner_of_sum", mover_to_json(caveats.heavyweight));
    return json;
}

static void set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static json_t *contexts_to_json(const struct summary *summary)
{
    json_t *json = json_object();
    set_count(json, "total", summary_context_count(summary));
    set_count(json, "compared", summary_compared_count(summary, SCOPE_ALL, OPTS_ALL));
    set_count(json, "minopts", summary_compared_count(summary, SCOPE_ALL, OPTS_MIN));
    set_count(json, "fullopts", summary_compared_count(summary, SCOPE_ALL, OPTS_FULL));
    set_count(json, "with_diffs", summary_compared_count(summary, SCOPE_DIFFS, OPTS_ALL));
    set_count(json, "new_failures", summary_new_failure_count(summary));
    set_count(json, "new_misses", summary_new_miss_count(summary));
    return json;
}

static json_t *outcome_pair_to_json(const char *base, const char *diff,
                                    const struct outcome_pair *pair)
{
    return json_pack("{ss ss sI so}", "base", base, "diff", diff, "contexts",
                     (json_int_t)pair->count, "bytes", sides_to_json(pair->bytes));
}

json_t *report_totals_to_json(const struct report *report, const struct summary *summary,
                              const struct spread *spreads)
{
    json_t *statuses = json_object();
    for (enum status status = 0; status < STATUS_COUNT; status++)
        set_count(statuses, status_name(status), summary_status_count(summary, status, OPTS_ALL));
    json_t *metrics = json_array();
    for (unsigned i = 0; i < summary->tallies->len; i++) {
        struct measure measure = summary_measure(summary, i);
        json_array_append_new(metrics,
                              measure_to_json(summary, measure, spread_of(spreads, measure)));
    }
    return json_pack("{ss so so so so}", "verdict",
                     report_verdict_name(report, verdict_of(summary)), "contexts",
                     contexts_to_json(summary), "statuses", statuses, "outcomes",
                     summary_outcomes_to_json(summary, outcome_pair_to_json), "metrics", metrics);
}
