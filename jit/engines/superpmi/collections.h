/* Plans SuperPMI collections. */
#pragma once

#include "coordinator/planning/planner.h"

/* The .mch files that a collection's name stands for: itself, or those in it if it is a folder.
 * Empty if it is of another kind. */
GStrv replays_find(const char *named);

/* Adds one .mch, with a shard for each of its slices and targets. */
bool replays_plan(struct planning *planning, const char *path, GError **error);
