/* Checks a whole state folder. What is damaged is removed or renamed, so that it is made again. */
#pragma once

#include "base/error.h"

/* Adds a sentence to `findings` for each problem. An error means that the check could not finish.
 */
bool audit_state(const char *state_folder, unsigned *blob_count, GPtrArray *findings,
                 GError **error);
