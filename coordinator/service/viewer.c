#include "coordinator/service/viewer.h"

#include <sodium.h>

#include "coordinator/routes/routes.h"

bool viewer_start(struct service *viewer, const char *state_folder, unsigned port, GError **error)
{
    *viewer = (struct service){
        .routes = {.state_folder = g_strdup(state_folder), .answers = answers_new()}};
    randombytes_buf(viewer->key.bytes, sizeof viewer->key.bytes);
    struct store *store = store_open(state_folder, error);
    if (!store)
        return false;
    viewer->routes.blobs = blobs_ref(store->blobs);
    store_close(store);

    /* Routes that change anything need a token that nobody is given. */
    const struct http_route_table tables[] = {
        {page_routes, &viewer->routes},    {run_routes, &viewer->routes},
        {result_routes, &viewer->routes},  {context_routes, &viewer->routes},
        {history_routes, &viewer->routes}, {0},
    };
    struct http_config config = {.host = "127.0.0.1",
                                 .port = port,
                                 .key = &viewer->key,
                                 .blobs = viewer->routes.blobs,
                                 .dispatcher_address = "",
                                 .tables = tables};
    viewer->routes.coordinator.server = http_server_start(&config, error);
    return viewer->routes.coordinator.server != NULL;
}

char *viewer_link(const struct service *viewer)
{
    return g_strdup_printf("%s/#/?token=%s", http_server_url(viewer->routes.coordinator.server),
                           key_token(&viewer->key, ACCESS_READ).text);
}

void viewer_stop(struct service *viewer)
{
    g_clear_pointer(&viewer->routes.coordinator.server, http_server_stop);
    answers_free(viewer->routes.answers);
    blobs_unref(viewer->routes.blobs);
    g_free(viewer->routes.state_folder);
}
