#include "coordinator/service/viewer.h"

#include <sodium.h>

#include "coordinator/routes/history_routes.h"
#include "coordinator/routes/routes.h"
#include "coordinator/routes/run_routes.h"

bool viewer_start(struct service *viewer, const char *state_folder, unsigned port, GError **error)
{
    *viewer = (struct service){.state_folder = g_strdup(state_folder), .answers = answers_new()};
    randombytes_buf(viewer->key.bytes, sizeof viewer->key.bytes);
    struct store *store = store_open(state_folder, error);
    if (!store)
        return false;
    viewer->blob_folder = g_strdup(store->blob_folder);
    store_close(store);

    /* Those that change anything need a token that nobody is given. */
    const struct http_route_table tables[] = {
        {page_routes, viewer},    {run_routes, viewer},     {result_routes, viewer},
        {context_routes, viewer}, {history_routes, viewer}, {0},
    };
    struct http_config config = {.host = "127.0.0.1",
                                 .port = port,
                                 .key = &viewer->key,
                                 .blob_folder = viewer->blob_folder,
                                 .dispatcher_address = "",
                                 .tables = tables};
    viewer->coordinator.server = http_server_start(&config, error);
    return viewer->coordinator.server != NULL;
}

char *viewer_link(const struct service *viewer)
{
    return g_strdup_printf("%s/#/?token=%s", http_server_url(viewer->coordinator.server),
                           key_token(&viewer->key, ACCESS_READ).text);
}

void viewer_stop(struct service *viewer)
{
    g_clear_pointer(&viewer->coordinator.server, http_server_stop);
    answers_free(viewer->answers);
    g_free(viewer->blob_folder);
    g_free(viewer->state_folder);
}
