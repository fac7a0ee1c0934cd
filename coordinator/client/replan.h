/* New plans from a stored one: the same work for another JIT. */
#pragma once

#include "coordinator/planning/planner.h"

/* The same sides and shards, with no title, series or notices, at the normal priority. */
struct plan *replan_copy(const struct plan *plan);

/* Replaces the diff side, reading its files again. A NULL member of `side` keeps the old value. New
 * options and arguments replace those that only the diff side had, and follow those that both sides
 * shared. After a failure the plan can only be freed. */
bool replan_diff_side(struct plan *plan, const struct side_request *side, const char *state_folder,
                      GError **error);
