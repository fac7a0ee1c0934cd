/* Turns what the user asked for into a plan, and stores every file that the plan names. */
#pragma once

#include "coordinator/planning/request.h"

/* The files are stored in the state folder's blob store. */
struct plan *planner_plan(const struct plan_request *request, const char *state_folder,
                          GError **error);
