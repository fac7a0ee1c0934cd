/* The larger functions of crossgen2's struct engine, and the helpers that they share. */
#pragma once

#include "jit/engines/common/engine.h"
#include "jit/engines/crossgen2/crossgen2.h"

#define CROSSGEN2_IMAGE WORKSPACE_OUTPUT "/image.dll"
#define CROSSGEN2_MAP WORKSPACE_OUTPUT "/image.map.csv"

bool crossgen2_compile(const struct engine_job *job, GError **error);
bool crossgen2_time_pass(struct timing *timing, struct timing_pass *pass, GError **error);

/* Runs crossgen2 in a workspace. In `command`, set the options and what to write. The rest comes
 * from the toolchain and the input; so does the assembly, unless it is set. */
bool crossgen2_launch(const struct engine_workspace *workspace, const struct toolchain *toolchain,
                      const struct shard_input *input, struct crossgen2_command command,
                      struct launch_result *result, GError **error);

/* "System.Linq:3fa94c01d2e7", then ":min" for MinOpts and ":2" for a method compiled again. */
char *crossgen2_context_name(const struct shard_input *input, struct text repro, unsigned repeat);
