/* The few regressions, out of all targets, that a reader should look at first. */
#pragma once

#include "dashboards/report/report.h"

#define WORST_MAX 5

struct worst {
    struct worst_entry {
        const struct kept_row *kept; /* borrowed from the report */
        unsigned headline;           /* what it is among the worst in */
    } entries[WORST_MAX];
    unsigned count;
};

/* Takes in turn the largest rise in size, the steepest in PerfScore and the largest in spills, up
 * to `most` in all. The targets, instantiations and overloads of a method appear as the worst of
 * them. */
struct worst worst_of(const struct report *report, unsigned most);
