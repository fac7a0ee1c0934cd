/* Runs one plan on a temporary farm: a coordinator in this process, and a worker group that is
 * stopped when the run ends. */
#pragma once

#include "coordinator/launch/worker_group.h"
#include "coordinator/results/merger.h"

struct embedded_farm_config {
    const char *state_folder;
    struct worker_group *group;
    /* Called about twenty times a second, and when the run ends. May be NULL. */
    void (*on_progress)(int64_t id, const struct run_progress *progress, void *data);
    void *data;
    /* A large run adds a struct merger to it, from which to take the report. May be NULL. */
    GPtrArray *mergers;
};

/* Takes ownership of the plan. True when the run has ended in the store, in whatever state; SIGINT,
 * SIGTERM and SIGHUP cancel it. The worker group has been stopped on return. */
bool embedded_farm_run(const struct embedded_farm_config *config, struct plan *plan, int64_t *id,
                       GError **error);
