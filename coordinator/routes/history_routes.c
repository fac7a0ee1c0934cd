/* The nightly series, and the history of each. */
#include "coordinator/history/history.h"
#include "coordinator/routes/routes.h"

#define SERIES_PATH "/api/v1/series"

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
    const struct route_context *server = request->data;
    json_t *json = history_of_state(server->state_folder, &query, error);
    return json && http_reply_json(request, json);
}

const struct http_route history_routes[] = {
    {.method = "GET", .pattern = SERIES_PATH, .access = ACCESS_READ, .handle = answer},
    {.method = "GET", .pattern = SERIES_PATH "/*", .access = ACCESS_READ, .handle = answer},
    {0},
};
