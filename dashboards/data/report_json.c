#include "dashboards/data/report_json.h"

#include "base/json.h"
#include "dashboards/data/join_json.h"
#include "dashboards/report/builds.h"
#include "dashboards/report/describe.h"
#include "dashboards/report/remarks.h"
#include "dashboards/tables/join_view.h"

#define PROBLEMS_LISTED 1000

static void set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_from_string(text));
}

static json_t *row_side_to_json(const struct row_side *side)
{
    json_t *figures = json_object();
    json_t *estimated = json_array();
    for (unsigned headline = 0; headline < HEADLINE_COUNT; headline++) {
        struct measure measure = headline_measure(headline);
        const struct figure *figure = metrics_find(&side->metrics, measure.metric);
        if (!figure || figure->estimated != measure.estimated)
            continue;
        json_object_set_new(figures, measure.metric, report_number_to_json(figure->value));
        if (figure->estimated)
            json_array_append_new(estimated, json_string(measure.metric));
    }
    return json_pack("{ss so so so}", "outcome", outcome_name(side->outcome), "note",
                     json_from_string(side->note), "figures", figures, "estimated", estimated);
}

json_t *report_row_to_json(const struct report_source *source, const struct row *row)
{
    json_t *json = json_object();
    set_text(json, "collection", source->collection);
    set_text(json, "file", source->file);
    set_text(json, "context", row->context);
    set_text(json, "method", row->method);
    set_text(json, "tier", row->tier);
    set_text(json, "status", status_name(row->status));
    set_text(json, "pattern", row->pattern);
    FOR_EACH_SIDE (side)
        json_object_set_new(json, side_name(side), row_side_to_json(&row->sides[side]));
    json_auto_t *unsure = json_array();
    for (enum headline_metric metric = 0; metric < HEADLINE_METRIC_COUNT; metric++) {
        const char *name = headline_measure(headline_of(metric, true)).metric;
        if (row_is_unsure(row, name))
            json_array_append_new(unsure, json_string(name));
    }
    if (json_array_size(unsure) > 0)
        json_object_set(json, "unsure", unsure);
    return json;
}

json_t *report_placed_row_to_json(const struct report_source *source, const struct row *row)
{
    json_t *json = report_row_to_json(source, row);
    set_text(json, "target", source->target);
    return json;
}

json_t *report_kept_to_json(const struct kept_row *kept)
{
    return report_row_to_json(&kept->source, &kept->row);
}

json_t *report_ranking_to_json(const struct ranking *ranking)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < ranking->count; i++)
        json_array_append_new(list, report_kept_to_json(ranking->entries[i].kept));
    return list;
}

static json_t *files_to_json(const struct report_target *target, unsigned headline, bool rose)
{
    g_autoptr(GPtrArray) files = report_top_files(target, headline, rose);
    json_t *list = json_array();
    for (unsigned i = 0; i < MIN(files->len, TOP_CHANGES_PER_LIST); i++) {
        const struct report_file *file = files->pdata[i];
        json_t *json = json_object();
        set_text(json, "collection", file->collection);
        set_text(json, "file", file->name);
        json_object_set_new(json, "base", report_number_to_json(file->base[headline]));
        json_object_set_new(json, "down", report_number_to_json(file->fall[headline]));
        json_object_set_new(json, "up", report_number_to_json(file->rise[headline]));
        json_array_append_new(list, json);
    }
    return list;
}

static json_t *direction_to_json(const struct report_target *target, unsigned headline, bool rose)
{
    return json_pack("{so so so}", "files", files_to_json(target, headline, rose), "by_amount",
                     report_ranking_to_json(&target->top_changes.by_amount[headline][rose]),
                     "by_percent",
                     report_ranking_to_json(&target->top_changes.by_percent[headline][rose]));
}

static json_t *top_to_json(const struct report_target *target)
{
    json_t *list = json_array();
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++) {
        struct measure measure = headline_measure(headline);
        if (headline_is_known(target->summary, headline))
            json_array_append_new(list, json_pack("{ss sb so so}", "metric", measure.metric,
                                                  "estimated", measure.estimated, "improvements",
                                                  direction_to_json(target, headline, false),
                                                  "regressions",
                                                  direction_to_json(target, headline, true)));
    }
    return list;
}

static json_t *distribution_to_json(const struct distribution *distribution, unsigned headline)
{
    json_t *edges = json_array(), *falls = json_array(), *rises = json_array();
    for (unsigned i = 0; i < DISTRIBUTION_BUCKETS; i++) {
        json_array_append_new(edges, json_integer(distribution_edge(headline, i)));
        json_array_append_new(falls, json_integer((json_int_t)distribution->moved[false][i]));
        json_array_append_new(rises, json_integer((json_int_t)distribution->moved[true][i]));
    }
    struct measure measure = headline_measure(headline);
    return json_pack("{ss sb ss so so so sI}", "metric", measure.metric, "estimated",
                     measure.estimated, "unit",
                     distribution_is_by_amount(headline) ? "amount" : "percent", "edges", edges,
                     "down", falls, "up", rises, "unchanged", (json_int_t)distribution->unchanged);
}

static json_t *distributions_to_json(const struct report_target *target)
{
    json_t *list = json_array();
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        if (headline_is_known(target->summary, headline))
            json_array_append_new(list,
                                  distribution_to_json(&target->distributions[headline], headline));
    return list;
}

static json_t *problems_to_json(const struct problems *problems)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < MIN(problems->sorted->len, PROBLEMS_LISTED); i++) {
        const struct problem *problem = problems->sorted->pdata[i];
        json_array_append_new(list, json_pack("{ss ss so sI so}", "side", side_name(problem->side),
                                              "outcome", outcome_name(problem->outcome), "note",
                                              json_from_string(problem->note), "contexts",
                                              (json_int_t)problem->count, "example",
                                              report_kept_to_json(problem->first.entries[0].kept)));
    }
    return list;
}

static json_t *remarks_to_json(const struct summary *summary)
{
    g_autoptr(GArray) remarks = remarks_of_summary(summary);
    json_t *list = json_array();
    for (unsigned i = 0; i < remarks->len; i++) {
        g_autofree char *text = remark_text(&g_array_index(remarks, struct remark, i));
        json_array_append_new(list, json_string(text));
    }
    return list;
}

static json_t *named_totals(const struct report *report, const char *name,
                            const struct summary *summary, const struct spread *spreads)
{
    json_t *json = json_object();
    set_text(json, "name", name);
    json_object_update_new(json, report_totals_to_json(report, summary, spreads));
    return json;
}

static json_t *collection_to_json(const struct report *report,
                                  const struct report_collection *collection)
{
    json_t *examples = json_array();
    for (unsigned i = 0; i < collection->examples.count; i++) {
        const struct example *example = &collection->examples.chosen[i];
        json_array_append_new(examples, json_pack("{ss so so}", "metric",
                                                  headline_measure(example->headline).metric, "row",
                                                  report_kept_to_json(example->kept), "text",
                                                  json_from_string(example->text)));
    }
    json_t *json = named_totals(report, collection->name, collection->summary, NULL);
    json_object_set_new(json, "examples", examples);
    return json;
}

static json_t *lone_code_to_json(const struct report_target *target, const struct builds *builds,
                                 enum side side)
{
    g_autoptr(GPtrArray) files = builds_lone_files(target, side);
    json_t *assemblies = json_array();
    for (unsigned i = 0; i < files->len; i++) {
        const struct report_file *file = files->pdata[i];
        json_array_append_new(assemblies, json_pack("{so so sI so}", "collection",
                                                    json_from_string(file->collection), "file",
                                                    json_from_string(file->name), "methods",
                                                    (json_int_t)file->lone_contexts[side], "bytes",
                                                    report_number_to_json(file->lone_bytes[side])));
    }
    return json_pack("{sI so so so}", "methods", (json_int_t)builds->methods[side], "bytes",
                     report_number_to_json(builds->bytes[side]), "assemblies", assemblies,
                     "largest", report_ranking_to_json(&target->lone_methods[side]));
}

static json_t *builds_to_json(const struct report_target *target)
{
    struct builds builds;
    if (!builds_of(target, &builds))
        return json_null();
    g_autofree char *text = builds_describe(&builds);
    return json_pack("{so so so ss}", builds_word(SIDE_DIFF),
                     lone_code_to_json(target, &builds, SIDE_DIFF), builds_word(SIDE_BASE),
                     lone_code_to_json(target, &builds, SIDE_BASE), "net_bytes",
                     report_number_to_json(builds.net_bytes), "text", text);
}

static json_t *target_to_json(const struct report *report, const struct report_target *target)
{
    json_t *collections = json_array();
    for (unsigned i = 0; i < target->collections->len; i++)
        json_array_append_new(collections,
                              collection_to_json(report, target->collections->pdata[i]));
    json_t *json = named_totals(report, target->name, target->summary, target->spreads);
    json_object_set_new(json, "remarks", remarks_to_json(target->summary));
    json_object_set_new(json, "problems", problems_to_json(&target->problems));
    json_object_set_new(json, "distributions", distributions_to_json(target));
    json_object_set_new(json, "patterns", report_patterns_to_json(&target->patterns));
    json_object_set_new(json, "groups", report_groups_to_json(report, target));
    json_object_set_new(json, "top", top_to_json(target));
    json_object_set_new(json, "largest_uncompared", report_ranking_to_json(&target->uncompared));
    json_object_set_new(json, "builds", builds_to_json(target));
    json_object_set_new(json, "worth_timing", report_ranking_to_json(&target->worth_timing));
    json_object_set_new(json, "collections", collections);
    return json;
}

static json_t *jit_to_json(const struct report_jit *jit)
{
    json_t *json = json_object();
    set_text(json, "target", jit->target);
    set_text(json, "side", side_name(jit->side));
    set_text(json, "label", jit->label);
    set_text(json, "engine", jit->engine);
    set_text(json, "file", jit->file);
    set_text(json, "version", jit->version);
    set_text(json, "digest", jit->digest);
    json_object_set_new(json, "options", json_from_strv(jit->options));
    json_object_set_new(json, "forced_options", json_from_strv(jit->forced_options));
    json_object_set_new(json, "arguments", json_from_strv(jit->arguments));
    return json;
}

static json_t *notices_to_json(const struct report *report)
{
    static const char *const keys[NOTICE_KIND_COUNT] = {
        "failures", "warnings", "skips", "notes", "gates_crossed", "gates_held",
    };
    json_t *json = json_object();
    for (int kind = 0; kind < NOTICE_KIND_COUNT; kind++) {
        json_t *list = json_array();
        for (unsigned i = 0; i < report->notices[kind]->len; i++)
            json_array_append_new(list, json_string(report->notices[kind]->pdata[i]));
        json_object_set_new(json, keys[kind], list);
    }
    return json;
}

json_t *report_to_json(const struct report *report)
{
    json_t *jits = json_array();
    for (unsigned i = 0; i < report->jits->len; i++)
        json_array_append_new(jits, jit_to_json(report->jits->pdata[i]));
    json_t *targets = json_array();
    for (unsigned i = 0; i < report->targets->len; i++)
        json_array_append_new(targets, target_to_json(report, report->targets->pdata[i]));

    json_t *json = json_pack("{si ss sb}", "version", REPORT_JSON_VERSION, "verdict",
                             report_verdict_name(report, report_verdict(report)), "failed",
                             report_has_failed(report));
    set_text(json, "title", describe_verdict(report).text);
    json_object_set_new(json, "partial",
                        report_is_partial(report)
                            ? json_pack("{sI sI}", "shards_done", (json_int_t)report->shards_done,
                                        "shards_total", (json_int_t)report->shards_total)
                            : json_null());
    json_object_set_new(json, "notices", notices_to_json(report));
    json_object_set_new(json, "jits", jits);
    json_object_set_new(json, "targets", targets);
    json_t *joins = json_array();
    for (unsigned i = 0; i < report->joins->len; i++)
        json_array_append_new(joins,
                              join_to_json(report->joins->pdata[i], JOIN_VIEW_DISAGREEMENTS));
    json_object_set_new(json, "joins", joins);
    if (report->extend_json)
        report->extend_json(report, json);
    return json;
}
