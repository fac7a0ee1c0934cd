/* The routes that workers use: where to connect, and blobs. */
#pragma once

#include "coordinator/http/request.h"

struct worker_routes_data {
    char *blob_folder;
    char *dispatcher_address;
};

extern const struct http_route worker_routes[];
