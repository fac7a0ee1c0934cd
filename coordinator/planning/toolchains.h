/* The toolchains of a plan: one for each side, engine and target that its shards need. */
#pragma once

#include "coordinator/planning/planning.h"

/* Finds both sides' toolchains in the plan, adding them if they are new. */
bool toolchains_get(struct planning *planning, const struct engine *engine,
                    const struct target *target, unsigned indexes[SIDE_COUNT], GError **error);

/* Appends one side's toolchain, even if the plan already has one for that engine and target. */
struct plan_toolchain *toolchains_add(struct planning *planning, enum side side,
                                      const struct engine *engine, const struct target *target,
                                      GError **error);
