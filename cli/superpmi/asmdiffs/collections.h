/* Chooses the collections for asmdiffs, and fetches those that are missing. */
#pragma once

#include "cli/superpmi/asmdiffs/flags.h"
#include "cli/superpmi/downloads/remote_store.h"

/* Each returns at least one path, or fails. */

/* The ones that -mch_files names. */
GStrv collections_named(const struct asmdiffs_flags *flags, GError **error);
/* The published ones, and those of any private stores. */
GStrv collections_stored(const struct asmdiffs_flags *flags, const struct remote_store *store,
                         const struct remote_store_collections *wanted, GError **error);
