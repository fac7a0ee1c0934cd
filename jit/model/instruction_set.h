/* The levels of instruction set that a run can be held to, in one spelling for all releases. */
#pragma once

#include "jit/model/target.h"

/* `named` has the values of --instruction-set, and may be NULL. The error lists the choices. */
bool instruction_sets_check(GStrv named, GError **error);
/* The last of them that applies to the target, such as "x86-64-v3"; NULL if none does. */
const char *instruction_set_for(GStrv named, const struct target *target);
