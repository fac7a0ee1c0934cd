/* The toolchains of a plan: one for each side, engine and target that its shards need. */
#pragma once

#include "coordinator/planning/planner.h"

/* Finds both sides' toolchains in the plan, adding them if they are new. */
bool toolchains_get(struct planning *planning, enum engine engine, const struct target *target,
                    unsigned indexes[SIDE_COUNT], GError **error);
