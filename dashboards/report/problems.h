/* The contexts that an engine did not compile, grouped by side, outcome and text. */
#pragma once

#include "dashboards/report/ranking.h"

struct problem {
    enum side side;
    enum outcome outcome;
    char *note; /* NULL if the engine gave no reason */
    uint64_t count;
    struct ranking first; /* one example: the first context by method name */
};

struct problems {
    GHashTable *by_key;
    /* Of struct problem, set by problems_sort(): failures, then the most frequent. */
    GPtrArray *sorted;
};

void problems_init(struct problems *problems);
void problems_fini(struct problems *problems);
void problems_offer(struct problems *problems, struct candidate *candidate);
void problems_sort(struct problems *problems);
