/* A running coordinator: its run manager, dispatcher and HTTP server. It is the same for one
 * command on one machine and for a farm. */
#pragma once

#include "coordinator/http/server.h"
#include "coordinator/runs/run_manager.h"

struct coordinator_config {
    const char *state_folder;
    const char *owner; /* see run_manager_new() */
    /* coordinator_start() sets the dispatcher's callback, and gives `http` its blobs, key and
     * address. */
    struct dispatcher_config dispatcher;
    struct http_config http;
};

struct coordinator {
    struct run_manager *manager;
    struct dispatcher *dispatcher;
    struct http_server *server;
};

/* The caller owns the struct, so that routes can be given its address beforehand. End it with
 * coordinator_stop(), whether this succeeds or not. */
bool coordinator_start(struct coordinator *coordinator, const struct coordinator_config *config,
                       GError **error);
void coordinator_stop(struct coordinator *coordinator);
