/* Finds a context whose place in a run is known, by reading just the shard that has it. */
#pragma once

#include "coordinator/query/lookup.h"

struct place {
    const char *target;
    const char *collection;
    const char *context;
};

/* Both leave *found, which must be empty, as it is if there is no such context. End its row with
 * row_fini(). */
bool place_find(const struct stored_run *run, const struct place *place, struct found_row *found,
                GError **error);

/* The same method on another target, paired as dashboards/report/join.h says. In a collection that
 * is not the context's own, only a row that is not `same` is found. */
bool place_find_partner(struct store *store, const struct stored_run *run,
                        const struct found_row *own, const char *target, struct found_row *found,
                        GError **error);
