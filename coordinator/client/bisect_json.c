/* The result of a finished bisect as JSON. JITs are numbered from 1. */
#include "coordinator/client/bisect.h"
#include "dashboards/data/report_json.h"

static const char *finding_of(const struct bisection *search, unsigned count)
{
    if (search->low != search->high)
        return "undecided";
    if (search->high == count)
        return "in-none";
    return search->high == 0 ? "in-first" : "found";
}

static json_t *jit_number(unsigned jit, unsigned count)
{
    return jit < count ? json_integer(jit + 1) : json_null();
}

static json_t *figure_json(const struct bisect_suspect *suspect, fixed figure)
{
    return suspect->is_failure ? json_null() : report_number_to_json(figure);
}

static json_t *results_json(const struct bisect_suspect *suspect, unsigned count)
{
    json_t *list = json_array();
    for (unsigned jit = 0; jit < count; jit++) {
        const struct probe_result *seen = &suspect->results[jit];
        if (seen->kind == PROBE_GOOD || seen->kind == PROBE_BAD)
            json_array_append_new(list, json_pack("{si sb so}", "jit", jit + 1, "regressed",
                                                  seen->kind == PROBE_BAD, "figure",
                                                  figure_json(suspect, seen->figure)));
    }
    return list;
}

static json_t *suspect_json(const struct bisect *bisect, const struct bisect_suspect *suspect)
{
    unsigned count = bisect->jits->len;
    const struct bisection *search = &suspect->search;
    struct report_source source = plan_source_of(bisect->run->plan, suspect->shard);
    json_t *json =
        json_pack("{ss so so so sb sb}", "target", source.target, "collection",
                  json_from_string(source.collection), "context",
                  json_from_string(suspect->context), "method", json_from_string(suspect->method),
                  "failure", suspect->is_failure, "estimated", suspect->estimated);
    FOR_EACH_SIDE (side)
        json_object_set_new(json, side_name(side), figure_json(suspect, suspect->figures[side]));
    json_object_update_new(
        json,
        json_pack("{ss so so so si so}", "finding", finding_of(search, count), "jit",
                  jit_number(search->high, count), "earliest_jit", jit_number(search->low, count),
                  "falls_at", jit_number(bisection_first_fall(suspect->results, count), count),
                  "compiles", suspect->compiles, "seen", results_json(suspect, count)));
    return json;
}

json_t *bisect_to_json(const struct bisect *bisect)
{
    json_t *jits = json_array();
    for (unsigned i = 0; i < bisect->jits->len; i++) {
        const struct bisect_jit *jit = bisect->jits->pdata[i];
        json_array_append_new(jits, json_pack("{so so}", "side", json_from_string(jit->text), "run",
                                              jit->run ? json_integer(jit->run) : json_null()));
    }
    json_t *regressions = json_array();
    for (unsigned i = 0; i < bisect->suspects->len; i++)
        json_array_append_new(regressions, suspect_json(bisect, bisect->suspects->pdata[i]));
    const char *metric = bisect->query->metric;
    return json_pack("{sI ss si so so}", "run", (json_int_t)bisect->run->id, "metric",
                     metric ? metric : METRIC_BYTES, "compiles", bisect->compiles, "jits", jits,
                     "regressions", regressions);
}
