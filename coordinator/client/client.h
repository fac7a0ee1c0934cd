/* What a command needs to load runs and to start new ones, locally or on a farm. */
#pragma once

#include "coordinator/store/runs.h"

struct client {
    const char *state_folder;
    struct blobs *blobs;      /* the state folder's */
    struct http_client *farm; /* NULL if the runs are in the state folder */
    /* Takes ownership of the plan, runs it, and returns when the run has ended in any state. NULL
     * for a read-only client. */
    bool (*execute)(struct plan *plan, int64_t *id, void *data, GError **error);
    void *data;
};

/* An `id` of 0 means the latest. */
struct stored_run *client_load_run(const struct client *client, int64_t id, GError **error);
/* Takes ownership of the plan, runs it, and returns the ended run. */
struct stored_run *client_carry_out(const struct client *client, struct plan *plan, GError **error);
