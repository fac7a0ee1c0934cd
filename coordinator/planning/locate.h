/* Finds the engine and the JIT that a side names. */
#pragma once

#include "coordinator/planning/planning.h"

/* Fills in a toolchain's label, host, paths and JIT version; its side, engine and target must be
 * set. Fails unless the library is a JIT for that target. */
bool locate_toolchain(const struct planning *planning, struct plan_toolchain *toolchain,
                      GError **error);
