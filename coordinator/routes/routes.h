/* The routes of a farm and of `jitfarm serve`. docs/api.md and docs/protocol.md describe them. */
#pragma once

#include <stdatomic.h>

#include "coordinator/coordinator.h"
#include "coordinator/routes/answers.h"
#include "coordinator/store/store.h"

/* It is request->data for all of them. */
struct route_context {
    struct coordinator coordinator; /* a viewer has only the HTTP server */
    char *state_folder;
    struct blobs *blobs;
    struct answers *answers;
    atomic_uint gc_failures;
};

extern const struct http_route run_routes[];  /* submit, follow, fetch and cancel runs */
extern const struct http_route farm_routes[]; /* workers, /healthz and /metrics; not for a viewer */
extern const struct http_route history_routes[];
extern const struct http_route page_routes[];
extern const struct http_route result_routes[];
extern const struct http_route context_routes[];

static inline bool route_has_switch(const struct http_request *request, const char *name)
{
    return g_strcmp0(http_request_query(request, name), "1") == 0;
}

/* Serves a request whose first parameter is a run's number or fingerprint, or "latest". */
typedef bool (*run_handler_fn)(struct http_request *request, struct store *store, int64_t id,
                               GError **error);
/* Opens the store for the handler, and answers 404 itself if there is no such run. */
bool run_routes_serve(struct http_request *request, run_handler_fn handle, GError **error);
