/* Writes into a listing what its addresses stand for, as the driver recorded them. Two builds run
 * in two processes, where no address is the same, so only names can show a change of type, string
 * or callee. See jit/normal/handle_names.h. */
#pragma once

#include "jit/engines/coreclr/records.h"

struct live_handles;

struct live_handles *live_handles_new(const struct records *records);
void live_handles_free(struct live_handles *handles);

/* Valid until the next call. */
struct text live_handles_name(struct live_handles *handles, struct text listing);
