/* The routes that submit, follow, fetch and cancel runs. Their data is a struct service,
 * of which reading needs only the two folders. */
#pragma once

#include "coordinator/http/request.h"
#include "coordinator/store/store.h"

extern const struct http_route run_routes[];

/* Serves a request whose first parameter is a run's number, or "latest". */
typedef bool (*run_handler_fn)(struct http_request *request, struct store *store, int64_t id,
                               GError **error);
/* Opens the store for the handler, and answers 404 itself if there is no such run. */
bool run_routes_serve(struct http_request *request, run_handler_fn handle, GError **error);
