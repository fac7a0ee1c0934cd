/* Carries out one run with a coordinator in this process and a crew that lives as long. */
#pragma once

#include "coordinator/launch/worker_group.h"

struct own_farm_config {
    const char *state_folder;
    struct crew *crew;
    /* Called about twenty times a second, and when the run ends. May be NULL. */
    void (*on_progress)(int64_t id, const struct run_progress *progress, void *data);
    void *data;
};

/* Takes the plan. True when the run has ended in the store, in whatever state; SIGINT, SIGTERM
 * and SIGHUP cancel it. The crew has been stopped on return. */
bool own_farm_run(const struct own_farm_config *config, struct plan *plan, int64_t *id,
                  GError **error);
