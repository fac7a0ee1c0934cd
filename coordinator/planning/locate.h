/* Finds the engine and the JIT that a side names. */
#pragma once

#include "coordinator/planning/planning.h"

/* Sets the label, host, paths and JIT version of a toolchain whose side, engine and target are
 * set, after checking that the JIT is one and compiles for the target. */
bool locate_toolchain(const struct planning *planning, struct plan_toolchain *toolchain,
                      GError **error);
