/* Shows downloads on standard error: a moving line on a terminal, a line for each file in a log. */
#pragma once

#include "cli/superpmi/downloads/remote_store.h"

/* All zeroes is ready. */
struct download_meter {
    const char *name;
    uint64_t bytes;
    int64_t started_us;
    int64_t shown_us;
};

/* Makes `store` report to `meter`. */
void download_meter_attach(struct download_meter *meter, struct remote_store *store);
