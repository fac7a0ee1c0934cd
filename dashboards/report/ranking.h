/* The best few of many rows. The same rows give the same list, in any order. */
#pragma once

#include "jit/model/row.h"
#include "protocol/results/source.h"

/* A copy of a row, counted by reference since several lists may hold it. */
struct kept_row {
    struct report_source source;
    struct row row;
};

/* A row on offer. It is copied once, by the first list that takes it. */
struct candidate {
    const struct report_source *source;
    const struct row *row;
    struct kept_row *kept;
};

/* Compared field by field, higher first. Ties go by method, collection and context. */
struct rank {
    bool preferred;
    double score;
    fixed amount;
};

struct ranked {
    struct rank rank;
    struct kept_row *kept;
};

/* With `entries` and `count` zero, it is empty. */
struct ranking {
    unsigned capacity;
    bool distinct_methods; /* only the best context of each method name stays */
    unsigned count;
    struct ranked *entries; /* best first */
};

void ranking_offer(struct ranking *ranking, struct rank rank, struct candidate *candidate);
void ranking_fini(struct ranking *ranking);

void candidate_fini(struct candidate *candidate);
