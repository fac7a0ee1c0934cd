/* The browser UI, and the routes that read a run's results for it. docs/api.md describes them.
 * Their data is a struct service, which needs no ledger. */
#pragma once

#include "coordinator/http/request.h"

extern const struct http_route page_routes[];
extern const struct http_route result_routes[];
extern const struct http_route context_routes[];
