#include "cli/print.h"
#include "cli/query_flags.h"
#include "coordinator/query/mcl.h"
#include "dashboards/data/report_json.h"
#include "dashboards/tables/row_list.h"
#include "jit/model/name_matcher.h"

#define DEFAULT_LIMIT 20

extern const struct command command_query;

struct flags {
    struct source source;
    struct query_flags filter;
    gboolean worse;
    gboolean better;
    gboolean reverse;
    gboolean json;
    char *order;
    char *limit;
    char *mcl;
};

struct answer {
    const struct flags *flags;
    const struct stored_run *run;
    const char *metric;
    uint64_t count;
    struct text_table *list;
    json_t *rows;
    struct mcl mcl;
};

static json_t *row_json(const struct report_source *source, const struct row *row,
                        const char *metric)
{
    json_t *json = report_row_to_json(source, row);
    json_object_set_new(json, "target", json_string(source->target));
    json_object_set_new(json, "pattern", json_from_string(row->pattern));
    FOR_EACH_SIDE (side) {
        const struct figure *figure = metrics_find(&row->sides[side].metrics, metric);
        json_t *figures = json_object_get(json_object_get(json, side_name(side)), "figures");
        if (figure)
            json_object_set_new(figures, metric, report_number_to_json(figure->value));
    }
    return json;
}

static bool take_row(unsigned shard, const struct row *row, void *data, GError **error)
{
    struct answer *answer = data;
    struct report_source source = plan_source_of(answer->run->plan, shard);
    answer->count++;
    if (answer->flags->mcl)
        return mcl_add(&answer->mcl, &source, row->context, error);
    if (answer->flags->json)
        json_array_append_new(answer->rows, row_json(&source, row, answer->metric));
    else
        row_list_add(answer->list, &source, row, answer->metric);
    return true;
}

static bool print_answer(struct answer *answer, uint64_t total, GError **error)
{
    const struct stored_run *run = answer->run;
    GStrv nearest = answer->flags->filter.nearest;
    if (answer->flags->mcl && !mcl_write(&answer->mcl, answer->flags->mcl, error))
        return false;
    if (answer->flags->json) {
        json_auto_t *json =
            json_pack("{sI ss sI sO}", "run", (json_int_t)run->id, "state",
                      run_state_name(run->state), "total", (json_int_t)total, "rows", answer->rows);
        if (nearest)
            json_object_set_new(json, "nearest", json_from_strv(nearest));
        return print_json(json, error);
    }
    g_autofree char *hint = name_describe_nearest(nearest);
    g_autoptr(GString) text = g_string_new(NULL);
    text_table_append_text(answer->list, text);
    g_string_append_printf(text, "%s of %s in run %" G_GINT64_FORMAT " (%s), by %s.%s\n",
                           format_count(answer->count).text,
                           format_count_of(total, "matching context").text, run->id,
                           run_state_name(run->state), answer->metric, hint);
    return print_text(text->str, error);
}

static bool read_ranking(struct flags *flags, GError **error)
{
    struct query *query = &flags->filter.query;
    unsigned limit = flags->mcl ? 0 : DEFAULT_LIMIT;
    if (flags->worse && flags->better)
        return error_input(error, "give --worse or --better, not both");
    if (!command_read_amount("--limit", flags->limit, INT32_MAX, &limit, error))
        return false;
    query->direction = flags->worse ? QUERY_WORSE : flags->better ? QUERY_BETTER : QUERY_EITHER;
    query->reversed = flags->reverse;
    query->limit = limit;
    return query_parse_order(query, flags->order, error);
}

static void ask(struct flags *flags, const struct stored_run *run, GError **error)
{
    const char *metric = flags->filter.query.metric;
    struct answer answer = {.flags = flags,
                            .run = run,
                            .metric = metric ? metric : METRIC_BYTES,
                            .list = row_list_new(),
                            .rows = json_array()};
    uint64_t total;
    if (read_ranking(flags, error) && query_flags_check(&flags->filter, run, error) &&
        query_flags_run(&flags->filter, &flags->source, run, take_row, &answer, &total, error))
        print_answer(&answer, total, error);
    text_table_free(answer.list);
    json_decref(answer.rows);
    mcl_fini(&answer.mcl);
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry own[] = {
        FLAG_SWITCH("worse", &flags.worse, "Only where the metric rose"),
        FLAG_SWITCH("better", &flags.better, "Only where the metric fell"),
        FLAG_TEXT("order", &flags.order, "BY", "delta (the default), percent, base, method, place"),
        FLAG_SWITCH("reverse", &flags.reverse, "Reverse the order"),
        FLAG_TEXT("limit", &flags.limit, "N", "At most N contexts (20; all with --mcl); 0 for all"),
        FLAG_SWITCH("json", &flags.json, "Print JSON"),
        FLAG_TEXT("mcl", &flags.mcl, "FILE", "Write the contexts as an .mcl, and list none"),
        {0},
    };
    g_autofree GOptionEntry *filter = query_flags_entries(&flags.filter);
    g_autofree GOptionEntry *source = source_entries(&flags.source);
    g_auto(GStrv) operands = command_parse(
        &command_query, argv, (const GOptionEntry *[]){filter, own, source, NULL}, error);
    struct stored_run *stored = operands ? source_open_run(&flags.source, operands, error) : NULL;
    if (stored)
        ask(&flags, stored, error);
    stored_run_free(stored);
    command_free_flags(own);
    command_free_flags(filter);
    g_strfreev(flags.filter.nearest);
    source_fini(&flags.source);
    return EXIT_OK;
}

const struct command command_query = {
    .name = "query",
    .operands = "[RUN]",
    .summary = "Filter and rank the contexts that differ in a stored run",
    .example = "jitfarm query 12 --worse --metric spills --target linux-arm64 --method Json",
    .run = run,
};
