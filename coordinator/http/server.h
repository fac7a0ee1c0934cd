/* The HTTP server: blobs, and whatever routes it is given. Handlers run on its own threads. */
#pragma once

#include "coordinator/http/request.h"
#include "protocol/blobs/blobs.h"

struct http_route_table {
    const struct http_route *routes; /* ends with a route of zeroes */
    void *data;                      /* becomes request->data */
};

/* All is copied but what the tables point to. */
struct http_config {
    const char *host; /* an IP address */
    unsigned port;    /* 0 for any free one */
    const struct farm_key *key;
    struct blobs *blobs;
    /* What a worker is told to connect to. A star for the host means the one in its URL. */
    const char *dispatcher_address;

    const struct http_route_table *tables; /* NULL, or ends with a table of zeroes */
    const char *certificate_file;          /* PEM; with the next, it serves HTTPS */
    const char *private_key_file;
    const char *token_folder; /* the state folder whose named tokens it takes, or NULL */
};

struct http_server;

struct http_server *http_server_start(const struct http_config *config, GError **error);
/* "http://127.0.0.1:PORT": with the key, all that a worker needs. */
const char *http_server_url(const struct http_server *server);
/* Waits for the handlers that are running. */
void http_server_stop(struct http_server *server);
