/* The difference between two sides' JitMemStats. */
#pragma once

#include "jit/listing/memstats.h"
#include "jit/model/row.h"

/* The kinds whose size changed, the largest change first, and then the totals. If a side has no
 * statistics, it says so instead. */
void memory_append(GString *out, const struct memstats sides[SIDE_COUNT]);
