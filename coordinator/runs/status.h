/* Where runs stand, as JSON, without reading their plans. docs/protocol.md lists the members. */
#pragma once

#include "coordinator/runs/run_manager.h"

/* With no `manager`, or for a run that it never had, there is no "progress". An `id` of 0 means
 * the latest. It is an ERROR_INPUT if there is no such run. */
json_t *status_of_run(struct store *store, struct run_manager *manager, int64_t id, GError **error);

struct run_search {
    unsigned count;
    int64_t before;    /* an id */
    const char *words; /* NULL, or each is in the title, submitter, series or a side, in any case */
    int64_t from_ms, until_ms; /* when it was submitted */
};

/* The newest first. */
json_t *status_of_runs(struct store *store, struct run_manager *manager,
                       const struct run_search *search, GError **error);

bool status_read_progress(json_t *status, struct run_progress *progress, GError **error);
