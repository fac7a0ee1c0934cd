/* diff --only: narrows a plan to what an earlier run found. */
#pragma once

#include "coordinator/store/runs.h"

/* `kinds` is "changed", "regressed" and "failed" with commas between; NULL for "changed,failed".
 * It is an ERROR_INPUT if the run has no such contexts, or the plan has none of them. */
bool inner_loop_narrow(struct plan *plan, const struct stored_run *earlier, const char *kinds,
                       GError **error);
