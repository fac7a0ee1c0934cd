/* Replays collections under one JIT, once for each combination of a matrix of options. */
#pragma once

#include "coordinator/client/client.h"
#include "coordinator/planning/planner.h"

/* False, with *error set, stops the replays. */
typedef bool (*replay_fn)(const struct stored_run *run, void *data, GError **error);

/* The request's diff side is the JIT. `matrix` holds "K=V1,V2", and may be NULL. It is an error if
 * a run is not complete. */
bool replay_matrix(const struct client *client, struct plan_request request, GStrv matrix,
                   replay_fn on_run, void *data, GError **error);
