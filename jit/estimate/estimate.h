/* PerfScore and spills for JITs that do not print them, worked out from the machine code. */
#pragma once

#include "jit/listing/listing.h"

/* Holds decoders and their caches. One thread at a time. */
struct estimator;

struct estimator *estimator_new(void);
void estimator_free(struct estimator *estimator);

/* Adds to listing->metrics, as estimates, the figures that the JIT did not print. Adds nothing
 * unless the listing is whole, for x64 or arm64, and has code bytes. */
void estimator_measure(struct estimator *estimator, struct listing *listing);

/* The same for two listings of one method whose code differs. Matching code gets matching weights,
 * so a side's figures depend on the other side. A change that should not be relied on is marked as
 * unsure on both. */
void estimator_measure_pair(struct estimator *estimator, struct listing *base,
                            struct listing *diff);
