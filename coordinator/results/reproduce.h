/* Commands and files for compiling one context of a run again by hand. */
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

/* Extracts one context from the shard's stored input, as a collection of its own. The engine must
 * implement `extract`. */
GBytes *reproduce_record(const struct stored_run *run, unsigned shard, const char *context,
                         GError **error);

/* Downloads a remote run's tools into the local blob store. Does not download for a local run. */
bool reproduce_fetch_tools(const struct stored_run *run, const struct toolchain *toolchain,
                           GError **error);
