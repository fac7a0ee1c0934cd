/* Finds the namesakes, listings that share a name and tier, which their order may have mispaired:
 * when one side lacks the first of them, every later one meets the wrong partner. */
#pragma once

#include "jit/analysis/analysis.h"

/* Removes those from `contexts`, an array of struct analysis_context, and makes for each side a set
 * of their listings' ordinals. False, making no sets, if there are none. */
bool namesakes_remove_doubtful(GPtrArray *contexts, GHashTable *ordinals[SIDE_COUNT]);
