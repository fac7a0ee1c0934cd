/* Reads numbered items on several threads, and hands them to the calling thread in order. */
#pragma once

#include "base/error.h"

struct read_ahead {
    /* Called on a pool thread. NULL without an error skips the item. */
    void *(*read)(unsigned number, void *data, GError **error);
    bool (*take)(unsigned number, void *thing, void *data, GError **error);
    GDestroyNotify free;
    void *data;
    unsigned threads; /* that read; 0 for a few. With 1, the calling thread does everything. */
};

/* Reads and takes items 0 to `count` - 1, and stops at the first failure. Only a few items are in
 * memory at once. */
bool read_ahead_run(const struct read_ahead *job, unsigned count, GError **error);
