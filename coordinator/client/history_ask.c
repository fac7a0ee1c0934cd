#include "coordinator/client/history_ask.h"

static void append_escaped(GString *path, const char *before, const char *text)
{
    if (text)
        g_string_append_uri_escaped(g_string_append(path, before), text, NULL, FALSE);
}

static json_t *ask_farm(struct http_client *farm, const struct history_query *query, GError **error)
{
    g_autoptr(GString) path = g_string_new("/api/v1/series");
    append_escaped(path, "/", query->series);
    g_string_append_printf(path, "?nights=%u", query->nights);
    append_escaped(path, "&target=", query->target);
    append_escaped(path, "&collection=", query->collection);
    append_escaped(path, "&metric=", query->metric);
    append_escaped(path, "&method=", query->method);
    return http_client_json(farm, "GET", path->str, NULL, error);
}

json_t *history_ask(struct http_client *farm, const char *state_folder,
                    const struct history_query *query, GError **error)
{
    return farm ? ask_farm(farm, query, error) : history_of_state(state_folder, query, error);
}
