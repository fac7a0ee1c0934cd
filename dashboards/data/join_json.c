#include "dashboards/data/join_json.h"

#include "base/json.h"
#include "dashboards/data/report_json.h"

static json_t *half_json(const struct join_half *half)
{
    if (!half->context)
        return json_null();
    return json_pack(
        "{so so si ss so so sb so*}", "collection", json_from_string(half->collection), "context",
        json_from_string(half->context), "shard", half->shard, "status", status_name(half->status),
        "base", half->pair.known ? report_number_to_json(half->pair.base) : json_null(), "diff",
        half->pair.known ? report_number_to_json(half->pair.diff) : json_null(), "estimated",
        half->estimated, "unsure", half->unsure ? json_true() : NULL);
}

json_t *join_entry_to_json(const struct join_entry *entry)
{
    return json_pack("{ss so so s[oo]}", "kind", join_kind_name(entry->kind), "method",
                     json_from_string(entry->method), "tier", json_from_string(entry->tier),
                     "targets", half_json(&entry->halves[0]), half_json(&entry->halves[1]));
}

json_t *join_to_json(const struct join *join, unsigned kinds)
{
    json_t *counts = json_object();
    for (enum join_kind kind = 0; kind < JOIN_KIND_COUNT; kind++)
        json_object_set_new(counts, join_kind_name(kind),
                            json_integer((json_int_t)join->counts[kind]));
    json_t *methods = json_array();
    for (unsigned i = 0; i < join->entries->len; i++) {
        const struct join_entry *entry = join->entries->pdata[i];
        if (kinds & 1U << entry->kind)
            json_array_append_new(methods, join_entry_to_json(entry));
    }
    return json_pack("{s[ss] so so so}", "targets", join->targets[0], join->targets[1], "metric",
                     json_from_string(join->metric), "counts", counts, "methods", methods);
}
