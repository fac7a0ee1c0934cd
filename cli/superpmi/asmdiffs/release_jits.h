/* Finds the Release JITs for --screen. */
#pragma once

#include "cli/superpmi/asmdiffs/discovery.h"
#include "cli/superpmi/downloads/remote_store.h"

/* Sets found->screens, once the sides are found. `jit_name` is the JITs' file name. */
bool release_jits_find(struct discovery *found, const struct asmdiffs_flags *flags,
                       const struct remote_store *store, const char *jit_name, GError **error);
