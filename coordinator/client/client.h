/* Where a client's runs are kept, and how it has a plan carried out. */
#pragma once

#include "coordinator/store/runs.h"

struct client {
    const char *state_folder;
    struct blobs *blobs;      /* the state folder's */
    struct http_client *farm; /* NULL if the runs are in the state folder */
    /* Takes the plan, and returns when its run has ended, in whatever state. NULL for a client that
     * only reads. */
    bool (*execute)(struct plan *plan, int64_t *id, void *data, GError **error);
    void *data;
};

/* An `id` of 0 means the latest. */
struct stored_run *client_load_run(const struct client *client, int64_t id, GError **error);
/* Takes the plan, and gives its run once that has ended. */
struct stored_run *client_carry_out(const struct client *client, struct plan *plan, GError **error);
