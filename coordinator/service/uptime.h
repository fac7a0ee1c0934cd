/* Notices when a service was not running, because it had stopped or was frozen, and stores that. */
#pragma once

#include "base/error.h"

struct uptime {
    const char *state_folder;
    int lock; /* on FARM_LOCK_NAME */
    int64_t alive_ms;
};

/* Call it before the service has any attempts. `alive_ms` is the last service's, or 0. */
bool uptime_start(struct uptime *uptime, GError **error);
/* Call it several times a second. */
bool uptime_beat(struct uptime *uptime, GError **error);
