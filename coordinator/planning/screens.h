/* Makes a planned diff a screened one, unless it is plain that the screen would hide something. */
#pragma once

#include "protocol/plan/plan.h"

/* Each name is a JIT library, a folder or dotnet:N. A refusal is an ERROR_INPUT, and leaves the
 * plan unfit to run. */
bool screens_add(struct plan *plan, char *const names[SIDE_COUNT], const char *state_folder,
                 GError **error);
