#include "cli/query_flags.h"

GOptionEntry *query_flags_entries(struct query_flags *flags)
{
    struct query *query = &flags->query;
    const GOptionEntry entries[] = {
        FLAG_TEXT("method", &query->method, "TEXT",
                  "A method's name or a part of it, or a context"),
        FLAG_TEXT("target", &query->target, "OS-ARCH", "Only this target"),
        FLAG_TEXT("collection", &query->collection, "NAME", "Only this collection"),
        FLAG_TEXT("tier", &query->tier, "NAME", "Only this tier, such as Tier1"),
        FLAG_TEXT("pattern", &query->pattern_part, "TEXT", "A part of the edit's pattern"),
        FLAG_TEXT("status", &flags->statuses, "LIST", "Only these statuses: changed,failed"),
        FLAG_TEXT("metric", &query->metric, "NAME", "The metric to filter and rank by (bytes)"),
        FLAG_TEXT("at-least", &flags->least, "N[%]", "Only where the metric moved this far"),
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

bool query_flags_check(struct query_flags *flags, const struct stored_run *run, GError **error)
{
    struct query *query = &flags->query;
    return query_parse_statuses(query, flags->statuses, error) &&
           query_parse_least(query, flags->least, error) &&
           plan_check_place(run->plan, query->target, query->collection, error) &&
           query_check_metric(run, query->metric, error);
}

bool query_flags_run(struct query_flags *flags, const struct source *source,
                     const struct stored_run *run, query_row_fn on_row, void *data, uint64_t *total,
                     GError **error)
{
    struct store *store = store_open(source->state, error);
    bool done = store && (!source->farm || query_import(store, run, error)) &&
                query_run(store, run, &flags->query, on_row, data, total, error);
    if (done && *total == 0 && flags->query.method)
        done = (flags->nearest = query_nearest_names(store, run, &flags->query, error)) != NULL;
    store_close(store);
    return done;
}
