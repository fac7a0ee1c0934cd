/* The histories over HTTP:
 *
 *   GET /api/v1/series         history_list()
 *   GET /api/v1/series/NAME    history_read(); ?target, collection, metric, method and nights
 */
#pragma once

#include "coordinator/history/history.h"
#include "coordinator/http/request.h"
#include "protocol/wire/http_client.h"

/* The table's data is a struct service, of which only the state folder is used. */
extern const struct http_route history_routes[];

/* Asks the farm, or else reads the state folder. With no series in the query, it lists them. */
json_t *history_ask(struct http_client *farm, const char *state_folder,
                    const struct history_query *query, GError **error);
