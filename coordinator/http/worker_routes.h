/* The routes that workers use: where to connect, and blobs. */
#pragma once

#include "coordinator/http/request.h"
#include "protocol/blobs/blobs.h"

struct worker_routes_data {
    struct blobs *blobs;
    char *dispatcher_address;
};

extern const struct http_route worker_routes[];
