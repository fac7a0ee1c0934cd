/* Reads the history of nightly series, wherever it is kept. */
#pragma once

#include "coordinator/history/history.h"
#include "protocol/wire/http_client.h"

/* Asks the farm, or else reads the state folder. With no series in the query, it lists them. */
json_t *history_ask(struct http_client *farm, const char *state_folder,
                    const struct history_query *query, GError **error);
