/* Finds a context by target, collection and name, reading only the shards that may hold it. */
#pragma once

#include "coordinator/query/lookup.h"

struct place {
    const char *target;
    const char *collection;
    const char *context;
};

/* For both functions, *found must start zeroed, and its row stays so if there is no such context.
 * Call row_fini() on the row afterwards. */
bool place_find(const struct stored_run *run, const struct place *place, struct found_row *found,
                GError **error);

/* Finds the same method on another target, paired as in dashboards/report/join.h. If that target
 * uses a different collection, rows whose status is `same` are not found. */
bool place_find_partner(struct store *store, const struct stored_run *run,
                        const struct found_row *own, const char *target, struct found_row *found,
                        GError **error);
