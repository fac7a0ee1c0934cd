/* A top-N list of rows. The result does not depend on the order in which rows are offered. */
#pragma once

#include "jit/model/row.h"
#include "protocol/results/source.h"

/* A copy of a row, counted by reference since several lists may hold it. */
struct kept_row {
    struct report_source source;
    struct row row;
};

/* A row that is offered to rankings. The first ranking that keeps it copies it, and the others
 * share the copy. */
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

/* To start an empty ranking, set `capacity` and leave `entries` and `count` zero. */
struct ranking {
    unsigned capacity;
    bool distinct_methods; /* only the best context of each method name stays */
    unsigned count;
    struct ranked *entries; /* best first */
};

void ranking_offer(struct ranking *ranking, struct rank rank, struct candidate *candidate);
/* Offers every row of `from`, at the rank that it has there. */
void ranking_merge(struct ranking *into, const struct ranking *from);
void ranking_fini(struct ranking *ranking);

void candidate_fini(struct candidate *candidate);
