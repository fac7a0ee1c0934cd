/* The files that jitfarm installs for its engines in lib/jitfarm, such as a JIT shim. A worker uses
 * its own, so a change in what one does needs a new output_version of its engine. */
#pragma once

#include "jit/engines/common/workspace.h"

#define WORKSPACE_HELPERS "in/helpers"

/* Where this program's installation, or its build folder, keeps a helper. */
char *helpers_path(const char *name);
/* Copies a helper into WORKSPACE_HELPERS. */
bool helpers_add(const struct engine_workspace *workspace, const char *name, GError **error);
