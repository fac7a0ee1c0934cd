/* The flags of a timing pass. */
#pragma once

#include "protocol/plan/plan.h"

/* Start it as zeroes. */
struct timing_flags {
    char *rounds;
    char *wrapper;
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *timing_flags_entries(struct timing_flags *flags);
/* Makes a timing pass of the plan; with NULL, just checks the flags. */
bool timing_flags_apply(const struct timing_flags *flags, struct plan *plan, GError **error);
