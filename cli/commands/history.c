#include "cli/print.h"
#include "cli/source.h"
#include "coordinator/client/history_ask.h"
#include "dashboards/terminal/history_text.h"
#include "jit/model/name_matcher.h"

#define DEFAULT_NIGHTS 30

extern const struct command command_history;

struct flags {
    struct source source;
    struct history_query query;
    char *nights;
    gboolean json;
};

static bool refuse_as_empty(const struct history_query *query, const json_t *history,
                            GError **error)
{
    g_auto(GStrv) nearest = NULL;
    json_to_strv(json_object_get(history, "nearest"), &nearest);
    g_autofree char *hint = name_describe_nearest(nearest);
    if (query->method)
        return error_input(error,
                           "no such method changed in those nights; a method's history has only "
                           "bytes, perfscore and spills, on the nights that changed it%s",
                           hint);
    g_auto(GStrv) metrics = NULL;
    json_to_strv(json_object_get(history, "metrics"), &metrics);
    g_autofree char *choices = metrics ? g_strjoinv(", ", metrics) : g_strdup("");
    return error_input(
        error, "the series has no such target, collection or metric; its metrics are %s", choices);
}

static bool show(struct flags *flags, GStrv operands, GError **error)
{
    struct history_query *query = &flags->query;
    query->series = operands[0];
    query->nights = DEFAULT_NIGHTS;
    if (g_strv_length(operands) > 1)
        return error_input(error, "name one series");
    if (!command_read_amount("--nights", flags->nights, INT32_MAX, &query->nights, error) ||
        !source_open(&flags->source, ACCESS_READ, error))
        return false;
    json_auto_t *history = history_ask(flags->source.farm, flags->source.state, query, error);
    if (!history)
        return false;
    if (flags->json)
        return print_json(history, error);
    if (query->series && json_array_size(json_object_get(history, "trends")) == 0)
        return refuse_as_empty(query, history, error);
    g_autofree char *text = query->series
                                ? history_text(history, query->collection || query->method)
                                : history_text_list(history);
    return print_text(text, error);
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry own[] = {
        FLAG_TEXT("target", &flags.query.target, "OS-ARCH", "Only this target"),
        FLAG_TEXT("collection", &flags.query.collection, "NAME", "Only this collection"),
        FLAG_TEXT("metric", &flags.query.metric, "NAME", "This metric (bytes, perfscore, spills)"),
        FLAG_TEXT("method", &flags.query.method, "TEXT",
                  "A context, a method, or part of its name"),
        FLAG_TEXT("nights", &flags.nights, "N", "The latest N nights (30); 0 for all"),
        FLAG_SWITCH("json", &flags.json, "Print JSON"),
        {0},
    };
    g_autofree GOptionEntry *source = source_entries(&flags.source);
    g_auto(GStrv) operands =
        command_parse(&command_history, argv, (const GOptionEntry *[]){own, source, NULL}, error);
    if (operands)
        show(&flags, operands, error);
    command_free_flags(own);
    source_fini(&flags.source);
    return EXIT_OK;
}

const struct command command_history = {
    .name = "history",
    .operands = "[SERIES]",
    .summary = "Show how a nightly series has moved, or list the series",
    .example = "jitfarm history main --metric bytes --target linux-arm64",
    .run = run,
};
