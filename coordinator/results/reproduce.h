/* What it takes to compile one context of a run again by hand, with the user's own tools. */
#pragma once

#include "coordinator/store/runs.h"
#include "protocol/results/pack.h"

/* A line for a POSIX shell that makes one side's listing. `entry` is the context's, from either
 * side's pack; for an .mch, only its `context` is used. */
char *reproduce_command(const struct plan *plan, unsigned shard, enum side side,
                        const struct context_entry *entry);

/* The same for a context of an .mch that has been written to a file of its own. */
char *reproduce_command_for_file(const struct plan *plan, unsigned shard, enum side side,
                                 const char *path);

/* A collection of just this context, from the stored piece. The engine must have `extract`. */
GBytes *reproduce_record(const struct stored_run *run, unsigned shard, const char *context,
                         GError **error);

/* Brings the tools of a run that is on a farm into the folder. */
bool reproduce_fetch_tools(const struct stored_run *run, const struct toolchain *toolchain,
                           GError **error);
