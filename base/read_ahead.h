/* Reads numbered things on several threads, and takes them in order on the caller's. */
#pragma once

#include "base/error.h"

struct read_ahead {
    /* On any thread. NULL without an error means that there is nothing to take. */
    void *(*read)(unsigned number, void *data, GError **error);
    bool (*take)(unsigned number, void *thing, void *data, GError **error);
    GDestroyNotify free;
    void *data;
};

/* For the numbers below `count`, until the first failure. Only a few things exist at once. */
bool read_ahead_run(const struct read_ahead *job, unsigned count, GError **error);
