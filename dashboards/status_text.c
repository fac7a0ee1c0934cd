#include "dashboards/status_text.h"

#include "dashboards/printable.h"

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static json_int_t number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void add_run(GString *out, const json_t *run)
{
    g_autoptr(GDateTime) created =
        g_date_time_new_from_unix_local(number_at(run, "created_unix_ms") / 1000);
    g_autofree char *when = created ? g_date_time_format(created, "%F %R") : g_strdup("");
    g_autofree char *shards =
        g_strdup_printf("%lld/%lld", number_at(run, "shards_done"), number_at(run, "shards_total"));
    const char *title = text_at(run, "title"), *message = text_at(run, "message");
    g_autofree char *line = g_strdup_printf(
        "%5lld  %-10s  %11s  %-16s  %-12s  %s%s%s", number_at(run, "id"), text_at(run, "state"),
        shards, when, text_at(run, "submitter"), title, *title && *message ? ": " : "", message);
    printable_append(out, text_of(g_strchomp(line)));
    g_string_append_c(out, '\n');
}

static void add_worker(GString *out, const json_t *worker)
{
    g_autofree char *line = g_strdup_printf(
        "%-24s  %-11s  %-9s  %6lld  %6lld  %s", text_at(worker, "name"), text_at(worker, "host"),
        text_at(worker, "state"), number_at(worker, "done"), number_at(worker, "failed"),
        text_at(json_object_get(worker, "task"), "label"));
    printable_append(out, text_of(g_strchomp(line)));
    g_string_append_c(out, '\n');
}

static unsigned count_workers(const json_t *workers, const char *state)
{
    unsigned count = 0;
    for (size_t i = 0; i < json_array_size(workers); i++)
        count += g_str_equal(text_at(json_array_get(workers, i), "state"), state);
    return count;
}

static void add_farm(GString *out, const json_t *farm, bool lists_workers)
{
    const json_t *workers = json_object_get(farm, "workers");
    g_string_append_printf(out, "\nWorkers: %u busy, %u idle, %u set aside. Tasks waiting: %lld.\n",
                           count_workers(workers, "busy"), count_workers(workers, "idle"),
                           count_workers(workers, "set-aside"), number_at(farm, "queued"));
    if (!lists_workers)
        return;
    g_string_append(out,
                    "\nWorker                    Host         State        Done  Failed  Task\n");
    for (size_t i = 0; i < json_array_size(workers); i++)
        add_worker(out, json_array_get(workers, i));
}

char *status_text(const json_t *runs, const json_t *farm, bool lists_workers)
{
    GString *out =
        g_string_new(json_array_size(runs)
                         ? "  Run  State            Shards  Submitted         By            Title\n"
                         : "There are no runs yet.\n");
    for (size_t i = 0; i < json_array_size(runs); i++)
        add_run(out, json_array_get(runs, i));
    if (farm)
        add_farm(out, farm, lists_workers);
    return g_string_free(out, FALSE);
}
