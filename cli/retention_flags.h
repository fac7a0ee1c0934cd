/* The flags that say how long runs and caches are kept. */
#pragma once

#include "cli/command.h"
#include "coordinator/store/retention.h"

/* Zero it before use. */
struct retention_flags {
    char *keep_days;
    char *keep_runs;
    char *grace_minutes;
};

/* A table for command_parse() that stores into *flags. The caller frees it and its flags. */
GOptionEntry *retention_flags_entries(struct retention_flags *flags);
bool retention_flags_read(const struct retention_flags *flags, struct retention *retention,
                          GError **error);
