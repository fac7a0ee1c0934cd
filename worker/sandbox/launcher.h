/* Runs every engine process: with a scrubbed environment, under the workspace's limits and, on a
 * farm, in a sandbox. */
#pragma once

#include "worker/sandbox/workspace.h"

/* See `run` in struct engine_workspace. */
bool launcher_run(const struct workspace *workspace, const struct launch *launch,
                  struct launch_result *result, GError **error);

/* Starts `true` just as an engine would be started, in a folder that it then removes. */
bool launcher_try(const char *folder, struct engine_limits limits, GError **error);
