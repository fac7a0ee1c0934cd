/* A side's JIT options and engine arguments, checked. */
#pragma once

#include "coordinator/planning/planning.h"
#include "protocol/blobs/tree.h"

/* Sets the options of a located toolchain, and warns of those that its JIT would ignore. */
bool settings_add_options(const struct planning *planning, struct plan_toolchain *toolchain,
                          GError **error);

/* Sets the toolchain's engine arguments, and adds the profiles that they name to `tools`. */
bool settings_add_arguments(const struct planning *planning, struct plan_toolchain *toolchain,
                            struct tree *tools, GError **error);

/* Whether the option is refused because jitfarm sets up the listings itself. */
bool settings_is_reserved(const char *name);
