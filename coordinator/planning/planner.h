/* Turns what the user asked for into a plan, and stores every file that the plan names. */
#pragma once

#include "coordinator/planning/request.h"

/* The blobs go to the state folder's. */
struct plan *planner_plan(const struct plan_request *request, const char *state_folder,
                          GError **error);
