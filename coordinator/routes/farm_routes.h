/* The routes that watch the farm itself: its workers, /healthz and /metrics. Their data is a
 * struct service. */
#pragma once

#include "coordinator/http/request.h"

extern const struct http_route farm_routes[];
