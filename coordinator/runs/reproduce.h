/* The command that makes one side's listing of one context again, from the user's own files. */
#pragma once

#include "protocol/pack.h"
#include "protocol/plan.h"

/* A line for a POSIX shell. `entry` is the context's, from either side's pack. */
char *reproduce_command(const struct plan *plan, unsigned shard, enum side side,
                        const struct pack_entry *entry);
