/* New plans from a stored one: the same work for another JIT. */
#pragma once

#include "coordinator/planning/planner.h"

/* The same sides and shards, with no title, series or notices, at the normal priority. */
struct plan *replan_copy(const struct plan *plan);

/* Reads the diff side anew. What `side` leaves NULL is as it was: the JIT's path, the engine for
 * a bare library, options and arguments. Options or arguments that it gives come after those that
 * the two sides shared. After a failure the plan can only be freed. */
bool replan_diff_side(struct plan *plan, const struct side_request *side, const char *state_folder,
                      GError **error);
