/* The state that is shared while a plan is built. */
#pragma once

#include "coordinator/planning/request.h"
#include "protocol/blobs/blobs.h"

struct planning {
    const struct plan_request *request;
    struct plan *plan;
    const char *state_folder;
    struct blobs *blobs;
    GHashTable *stored_files; /* from a path to its struct digest */
};

/* Borrows its arguments. Call planning_fini() afterwards, even on failure. */
bool planning_init(struct planning *planning, const struct plan_request *request, struct plan *plan,
                   const char *state_folder, GError **error);
void planning_fini(struct planning *planning);

/* Stores a file as a blob. Each path is read once, however many toolchains and collections use
 * it. */
bool planning_store_file(const struct planning *planning, const char *path, struct digest *digest,
                         GError **error);
