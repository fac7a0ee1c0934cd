/* The HTTP server: blobs, and whatever routes it is given. Handlers run on its own threads. */
#pragma once

#include "protocol/key.h"

struct http_config {
    const char *host; /* an IP address */
    unsigned port;    /* 0 for any free one */
    const struct farm_key *key;
    const char *blob_folder;
    const char *dispatcher_address; /* what a worker is told to connect to */
};

struct http_server;

struct http_server *http_server_start(const struct http_config *config, GError **error);
/* "http://127.0.0.1:PORT": with the key, all that a worker needs. */
const char *http_server_url(const struct http_server *server);
void http_server_stop(struct http_server *server);
