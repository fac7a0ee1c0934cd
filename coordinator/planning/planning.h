/* A plan in the making. */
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

/* It borrows its arguments. End it with planning_fini(), whether this succeeds or not. */
bool planning_init(struct planning *planning, const struct plan_request *request, struct plan *plan,
                   const char *state_folder, GError **error);
void planning_fini(struct planning *planning);

/* Reads a path once, however many toolchains and collections have it. */
bool planning_store_file(const struct planning *planning, const char *path, struct digest *digest,
                         GError **error);
