/* The flags of a timing pass. */
#pragma once

#include "protocol/plan/plan.h"

/* Zero it before use. */
struct timing_flags {
    char *rounds;
    char *wrapper;
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *timing_flags_entries(struct timing_flags *flags);
/* Turns the plan into a timing pass. With a NULL plan, only validates the flags. */
bool timing_flags_apply(const struct timing_flags *flags, struct plan *plan, GError **error);
