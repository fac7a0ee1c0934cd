#include "dashboards/terminal/status_text.h"

#include "base/printable.h"
#include "dashboards/format/text_table.h"

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static json_int_t number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void add_run(struct text_table *table, const json_t *run)
{
    g_autoptr(GDateTime) created =
        g_date_time_new_from_unix_local(number_at(run, "created_unix_ms") / 1000);
    g_autofree char *when = created ? g_date_time_format(created, "%F %R") : NULL;
    g_autofree char *id = g_strdup_printf("%lld", number_at(run, "id"));
    g_autofree char *shards =
        g_strdup_printf("%lld/%lld", number_at(run, "shards_done"), number_at(run, "shards_total"));
    const char *title = text_at(run, "title"), *message = text_at(run, "message");
    const char *state = text_at(run, "state");
    const json_t *progress = json_object_get(run, "progress");
    const char *waiting = text_at(progress ? progress : run, "waiting");
    if (json_is_true(json_object_get(run, "interrupted")))
        state = "interrupted";
    if (*waiting)
        message = waiting;
    g_autofree char *about = g_strconcat(title, *title && *message ? ": " : "", message, NULL);
    text_table_add(table,
                   (const char *[]){id, state, shards, when, text_at(run, "submitter"), about});
}

static const char *state_of(const json_t *worker)
{
    return text_at(worker, *text_at(worker, "trouble") ? "trouble" : "state");
}

static void add_worker(struct text_table *table, const json_t *worker)
{
    g_autofree char *done = g_strdup_printf("%lld", number_at(worker, "done"));
    g_autofree char *failed = g_strdup_printf("%lld", number_at(worker, "failed"));
    text_table_add(table, (const char *[]){text_at(worker, "name"), text_at(worker, "host"),
                                           state_of(worker), done, failed,
                                           text_at(json_object_get(worker, "task"), "label")});
}

static void add_table(GString *out, const char *titles, const json_t *rows,
                      void (*add_row)(struct text_table *, const json_t *))
{
    struct text_table *table = text_table_new(titles);
    for (size_t i = 0; i < json_array_size(rows); i++)
        add_row(table, json_array_get(rows, i));
    text_table_append_text(table, out);
    text_table_free(table);
}

static unsigned count_workers(const json_t *workers, const char *state)
{
    unsigned count = 0;
    for (size_t i = 0; i < json_array_size(workers); i++)
        count += g_str_equal(state_of(json_array_get(workers, i)), state);
    return count;
}

static void add_farm(GString *out, const json_t *farm, bool lists_workers)
{
    const json_t *workers = json_object_get(farm, "workers");
    g_string_append_printf(out, "\nWorkers: %u busy, %u idle, %u set aside. Tasks waiting: %lld.\n",
                           count_workers(workers, "busy"), count_workers(workers, "idle"),
                           count_workers(workers, "set-aside"), number_at(farm, "queued"));
    for (size_t i = 0; i < json_array_size(workers); i++) {
        const json_t *worker = json_array_get(workers, i);
        const char *name = text_at(worker, "name");
        g_autofree char *line = NULL;
        if (*text_at(worker, "trouble"))
            line = g_strdup_printf("Worker %s is %s.", name, state_of(worker));
        else if (g_str_equal(state_of(worker), "set-aside"))
            line =
                g_strdup_printf("Worker %s is set aside, since it failed where others did not: %s",
                                name, text_at(worker, "reason"));
        else
            continue;
        printable_append(out, text_of(line));
        g_string_append_c(out, '\n');
    }
    if (lists_workers)
        add_table(out, "Worker|Host|State|>Done|>Failed|Task", workers, add_worker);
}

char *status_text(const json_t *runs, const json_t *farm, bool lists_workers)
{
    GString *out = g_string_new(json_array_size(runs) ? "" : "There are no runs yet.\n");
    add_table(out, ">Run|State|>Shards|Submitted|By|Title", runs, add_run);
    if (farm)
        add_farm(out, farm, lists_workers);
    return g_string_free(out, FALSE);
}
