/* The figures known of one side of one context. A metric that is absent is unknown, not 0. */
#pragma once

#include <glib.h>

#include "base/fixed.h"

/* A metric's name is letters, digits, '_' and '.'. Besides these, a counter that an engine
 * reports keeps the engine's name for it ("LoopsCloned"). */
#define METRIC_BYTES "bytes"
#define METRIC_INSTRUCTIONS "instructions"
#define METRIC_PERFSCORE "perfscore"
#define METRIC_SPILLS "spills"
#define METRIC_SPILL_WEIGHT "spill_weight"
#define METRIC_RESOLUTIONS "resolutions"
#define METRIC_RESOLUTION_WEIGHT "resolution_weight"
#define METRIC_PROLOG_BYTES "prolog_bytes"
#define METRIC_ALLOCATED_BYTES "allocated_bytes"
#define METRIC_UNUSED_BYTES "unused_bytes" /* allocated for code, but not filled */
#define METRIC_DEBUG_RANGES "debug_ranges"
#define METRIC_DEBUG_VARIABLES "debug_variables"
/* An older PerfScore, with 0.1 for each byte, where the other side's has no such term. */
#define METRIC_PERFSCORE_WITH_SIZE "perfscore_with_size"
#define METRIC_UNDECODED_BYTES "undecoded_bytes" /* code that the estimator could not decode */
#define METRIC_MEMORY_PREFIX "memory."           /* JitMemStats, by kind */
/* The totals of JitMemStats. The largest allocation is a maximum: its sum means nothing. */
#define METRIC_MEMORY_ALLOCATIONS "memory_allocations"
#define METRIC_MEMORY_BYTES "memory_bytes"
#define METRIC_MEMORY_LARGEST "memory_largest"
#define METRIC_MEMORY_RESERVED "memory_reserved" /* allocateMemory */
#define METRIC_MEMORY_USED "memory_used"         /* nraUsed */

/* The instructions that the JIT itself executed, when it ran under Pin. */
#define METRIC_JIT_INSTRUCTIONS "JitInstructions"

#define METRICS_MAX_FIGURES 512

struct figure {
    fixed value;
    const char *metric; /* interned, so equal names are equal pointers */
    bool estimated;     /* worked out from the code, not printed by the JIT */
    bool unsure;        /* an estimate whose change in this row should not be relied on */
};

/* All zeroes is empty. */
struct metrics {
    struct figure *figures;
    unsigned count;
};

bool metric_name_is_valid(const char *name);

void metrics_set(struct metrics *metrics, const char *metric, fixed value, bool estimated);
void metrics_set_figure(struct metrics *metrics, const struct figure *figure);
/* Does nothing unless the metric is an estimate. Mark both sides of a row alike. */
void metrics_mark_unsure(struct metrics *metrics, const char *metric);
/* NULL when unknown. Valid until the next metrics_set(). */
const struct figure *metrics_find(const struct metrics *metrics, const char *metric);
/* Sets in `into` every figure of `from`. */
void metrics_set_all(struct metrics *into, const struct metrics *from);
/* Leaves it empty. */
void metrics_fini(struct metrics *metrics);

/* The stored form, "bytes=24 perfscore=~4.5", where ~ marks an estimate, and ~? an unsure one. */
void metrics_format(const struct metrics *metrics, GString *out);
/* Adds to *metrics. False if the text is malformed or past a limit. */
bool metrics_parse(struct metrics *metrics, const char *text);
