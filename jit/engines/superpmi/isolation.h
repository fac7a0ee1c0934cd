/* Gives every context of a shard an outcome. That takes one process, unless something goes
 * wrong. Nothing that a dead process left behind is believed, and a context takes the blame for a
 * crash or a hang only when it was replayed alone. */
#pragma once

#include "jit/engines/superpmi/transcript.h"

/* After this many, the rest of the shard is OUTCOME_UNREACHED: each costs a whole time limit. */
#define ISOLATION_MAX_HANGS 16

struct attempt {
    bool died;
    unsigned finished; /* if it died, a guess at how many contexts came before the culprit */
};

/* Replays the contexts, which are open, in one process. It settles some or none of them, but
 * always a lone one. */
typedef bool (*attempt_fn)(struct replayed *const *contexts, unsigned count, void *data,
                           struct attempt *attempt, GError **error);

bool isolation_settle(struct replayed *const *contexts, unsigned count, attempt_fn replay,
                      void *data, GError **error);
