/* The flags that name the screening JITs, and a run that falls back to compiling everything. */
#pragma once

#include "cli/execute.h"

/* A table for command_parse() that stores into `screens`. The caller frees it. */
GOptionEntry *screening_entries(char *screens[SIDE_COUNT]);
/* Checks that there are two or none, and that the command stays to see the run end. */
bool screening_check(char *const screens[SIDE_COUNT], const struct execute_flags *flags,
                     GError **error);

/* execute_plan(), under the screens if there are any. If the sample shows that they hid something,
 * the plan is run again without them, and *id is that run's. */
bool screening_execute(char *const screens[SIDE_COUNT], struct execute_flags *flags,
                       struct plan *plan, int64_t *id, GError **error);
