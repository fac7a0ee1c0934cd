/* The flags that say where and how to run a plan, and the functions that run it. */
#pragma once

#include "cli/launch_flags.h"
#include "cli/source.h"

/* Zero it before use. */
struct execute_flags {
    struct source source; /* open, after execute_flags_check() */
    struct launch_flags group;
    char *priority;
    char *title;
    gboolean no_cache;
    gboolean no_mask;
    gboolean detach; /* not in the table, since most commands need the result */
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *execute_flags_entries(struct execute_flags *flags);
bool execute_flags_check(struct execute_flags *flags, GError **error);
void execute_flags_fini(struct execute_flags *flags);

/* Takes ownership of the plan, prints its warnings, and shows progress until the run has ended in
 * any state. With `detach`, returns once the farm has accepted the run. */
bool execute_plan(const struct execute_flags *flags, struct plan *plan, int64_t *id,
                  GError **error);

/* A client whose plans go to execute_plan(). The flags must outlive the client. */
struct client execute_client(const struct execute_flags *flags);
