/* The --only and --select flags of `diff`, which narrow a run to what an earlier run found. */
#pragma once

#include "cli/request_flags.h"
#include "cli/source.h"

/* Zero it before use. */
struct only_flags {
    char *run;
    char *select;
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *only_flags_entries(struct only_flags *flags);

/* Plans the request, narrowed if --only is given. With --only and no collections, it reuses the
 * earlier run's plan and reads only the diff side again. */
struct plan *only_flags_plan(const struct only_flags *flags, struct request_flags *request,
                             GStrv collections, struct source *source, GError **error);
