/* superpmi takes a JIT option from DOTNET_NAME or COMPlus_NAME, and superpmi.py passes its
 * environment on. Workers get no environment, so asmdiffs turns those variables into options. They
 * then reach the cache key, the report and the repro commands as any option does. */
#pragma once

#include "base/error.h"
#include "jit/model/row.h"

/* Fills `options` with the variables that name an option of each side's JIT, as K=V, and says on
 * standard error which were taken and which were not. The caller frees them, even on failure. */
bool environment_options(char *const jit_paths[SIDE_COUNT], GStrv options[SIDE_COUNT],
                         GError **error);
