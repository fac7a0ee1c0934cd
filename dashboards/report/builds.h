/* What one build of a library has and the other lacks. None of it is in a report's totals. */
#pragma once

#include "dashboards/report/report.h"

/* By side: what only the base has is removed, and what only the diff has is new. */
struct builds {
    uint64_t methods[SIDE_COUNT];
    fixed bytes[SIDE_COUNT];
    fixed net_bytes; /* the change in size with them */
};

/* False if no collection of the target has two builds, or they have the same methods. */
bool builds_of(const struct report_target *target, struct builds *builds);
bool builds_differ(const struct report *report);

/* "removed" or "new". */
const char *builds_word(enum side side);
/* "the totals leave out 3 new methods (+120 bytes); with those, the size changes by ..." */
char *builds_describe(const struct builds *builds);

/* The struct report_file that only this side has, largest first. The files are borrowed. */
GPtrArray *builds_lone_files(const struct report_target *target, enum side side);
