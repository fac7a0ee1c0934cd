#include "coordinator/routes/history_routes.h"

#include "coordinator/service/service.h"

#define SERIES_PATH "/api/v1/series"

static void append_escaped(GString *path, const char *before, const char *text)
{
    if (text)
        g_string_append_uri_escaped(g_string_append(path, before), text, NULL, FALSE);
}

static json_t *ask_farm(struct http_client *farm, const struct history_query *query, GError **error)
{
    g_autoptr(GString) path = g_string_new(SERIES_PATH);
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
    if (farm)
        return ask_farm(farm, query, error);
    struct store *store = store_open(state_folder, error);
    if (!store)
        return NULL;
    json_t *answer = query->series ? history_read(store, query, error) : history_list(store, error);
    store_close(store);
    return answer;
}

static bool answer(struct http_request *request, GError **error)
{
    uint64_t nights = 0;
    if (!http_request_number(request, "nights", UINT32_MAX, &nights, error))
        return false;
    struct history_query query = {
        .series = request->parameters[0],
        .target = http_request_query(request, "target"),
        .collection = http_request_query(request, "collection"),
        .metric = http_request_query(request, "metric"),
        .method = http_request_query(request, "method"),
        .nights = nights,
    };
    const struct service *service = request->data;
    json_t *json = history_ask(NULL, service->state_folder, &query, error);
    return json && http_reply_json(request, json);
}

const struct http_route history_routes[] = {
    {.method = "GET", .pattern = SERIES_PATH, .access = ACCESS_READ, .handle = answer},
    {.method = "GET", .pattern = SERIES_PATH "/*", .access = ACCESS_READ, .handle = answer},
    {0},
};
