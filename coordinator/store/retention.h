/* Removes old runs and cache entries, and the blobs that nothing kept needs. It is safe while
 * other processes use the state folder. */
#pragma once

#include <stdatomic.h>

#include "coordinator/store/store.h"

struct retention {
    unsigned keep_days;     /* since a run ended, or a cache entry was last used */
    unsigned keep_runs;     /* the newest this many stay, however old */
    unsigned grace_minutes; /* a blob used since then stays: a run being planned may need it */
    bool is_dry_run;
    const atomic_bool *cancel; /* may be NULL */
};

extern const struct retention retention_default;

struct retention_result {
    unsigned runs;
    unsigned cache_entries;
    unsigned blobs;
    uint64_t bytes; /* of the blobs */
};

bool retention_apply(const char *state_folder, const struct retention *retention,
                     struct retention_result *result, GError **error);
