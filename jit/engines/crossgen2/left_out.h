/* Finds the methods of an assembly that crossgen2's log does not mention at all. */
#pragma once

#include "jit/engines/crossgen2/crossgen2.h"

/* `method` is "Type.Name". `repro` is as in struct crossgen2_attempt, so that the method is the
 * same context as in a run that does compile it. */
typedef void (*left_out_fn)(const char *method, const char *repro, void *data);

/* Calls back for each method with a body of which `attempts` has no instantiation. */
void left_out_find(struct text assembly, const GArray *attempts, left_out_fn on_method, void *data);
