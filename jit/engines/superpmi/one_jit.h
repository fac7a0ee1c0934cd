/* Replays contexts under one side's JIT. */
#pragma once

#include "jit/engines/superpmi/slice.h"

/* Settles `contexts`, which are slots of the slice, with the tools in `folder`. */
bool one_jit_settle(struct slice *slice, const struct toolchain *toolchain, const char *folder,
                    bool listings, struct replayed *const *contexts, unsigned count,
                    GError **error);
