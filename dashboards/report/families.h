/* The patterns of all targets, gathered into families (jit/pattern/family.h). */
#pragma once

#include "dashboards/report/patterns.h"

/* The most families that lead a report, and the most that have an example. */
#define FAMILIES_MAX_LEADING 5
#define FAMILIES_MAX_EXAMPLES 8

struct family {
    char *words;
    struct group_totals totals; /* over all targets; `methods` is not counted */
    GPtrArray *targets;         /* the names of those that have it */
    GArray *members;            /* private */
    const char *commonest;      /* its most frequent pattern */
    double share;               /* the mean of its shares of the contexts and of the size moved */
    const struct kept_row *example; /* NULL past FAMILIES_MAX_EXAMPLES */
    char *text;                     /* the example's diff, cut like any other; or NULL */
};

/* A zeroed struct is empty. It borrows from the patterns that it was given. */
struct families {
    GHashTable *by_words;
    struct group_totals all;     /* of every context with diffs, with a pattern or without */
    struct group_totals unnamed; /* of those without */
    /* Set by families_finish(). */
    GPtrArray *sorted;      /* of struct family, the largest share first */
    unsigned leading_count; /* the first few, which together explain most of the change */
};

/* `patterns` must be finished. Add the targets in the report's order. */
void families_add(struct families *families, const char *target, const struct patterns *patterns);
/* `diff_of` may be NULL. */
void families_finish(struct families *families, report_diff_fn diff_of, void *data);
void families_fini(struct families *families);

/* The totals of all but the first `shown` families. */
struct group_totals families_remainder(const struct families *families, unsigned shown);
/* The family that most of a target's contexts are of; NULL if none has a pattern. */
const struct family *families_commonest_in(const struct families *families, const char *target);

static inline const struct family *families_at(const struct families *families, unsigned index)
{
    return families->sorted->pdata[index];
}
