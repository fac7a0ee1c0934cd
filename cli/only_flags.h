/* The flags of diff's inner loop, and the plan that they make. */
#pragma once

#include "cli/request_flags.h"
#include "cli/source.h"

/* Start it as zeroes. */
struct only_flags {
    char *run;
    char *select;
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *only_flags_entries(struct only_flags *flags);

/* The plan of a request, narrowed if --only is given. With --only and no collections, it is the
 * earlier run's own, with the diff side read anew. */
struct plan *only_flags_plan(const struct only_flags *flags, struct request_flags *request,
                             GStrv collections, struct source *source, GError **error);
