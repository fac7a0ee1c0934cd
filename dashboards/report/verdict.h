/* One word for a result. docs/reports.md states the rule; change both together. */
#pragma once

#include "protocol/results/summary.h"

enum verdict {
    VERDICT_NO_DIFFS,
    VERDICT_NO_DATA,
    /* From here on, there are diffs. */
    VERDICT_IMPROVED,
    VERDICT_REGRESSED,
    VERDICT_MIXED,
};

const char *verdict_name(enum verdict verdict);

/* A headline's vote on the verdict: MOVE_DOWN for better, MOVE_UP for worse, or MOVE_NONE. */
enum move verdict_signal(const struct summary *summary, unsigned headline);
enum verdict verdict_of(const struct summary *summary);
/* The verdict of two targets together. */
enum verdict verdict_join(enum verdict one, enum verdict other);
