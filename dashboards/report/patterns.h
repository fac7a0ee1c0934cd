/* A target's contexts with diffs by their pattern (jit/pattern/pattern.h): the common patterns,
 * each with its smallest example, and the regressions that have none of them. */
#pragma once

#include "dashboards/report/examples.h"
#include "dashboards/report/groups.h"

/* A pattern is common if it has two contexts or more, and is among this many with the most. */
#define PATTERNS_MAX_COMMON 20
#define PATTERNS_MAX_UNEXPLAINED 10

enum regression {
    REGRESSION_SIZE,      /* the largest rise first */
    REGRESSION_PERFSCORE, /* the steepest rise first */
    REGRESSION_COUNT,
};

struct regressions {
    uint64_t count;
    struct ranking worst;
};

struct common_pattern {
    const struct group *group; /* its key is the pattern */
    const struct kept_row *smallest;
    char *text; /* the diff of the smallest, cut like an example's; NULL if there is none */
};

/* All zeroes is empty. */
struct patterns {
    struct groups groups; /* contexts without a pattern have an empty key */
    GHashTable *notables; /* for each group, the rows that may yet be shown */
    /* Set by patterns_finish(). The common ones are also the first of `groups`. */
    struct common_pattern common[PATTERNS_MAX_COMMON];
    unsigned common_count;
    struct regressions unexplained[REGRESSION_COUNT];
};

void patterns_offer(struct patterns *patterns, struct candidate *candidate,
                    const struct pair pairs[HEADLINE_COUNT]);
/* `diff_of` may be NULL. */
void patterns_finish(struct patterns *patterns, report_diff_fn diff_of, void *data);
void patterns_fini(struct patterns *patterns);

/* The headline by which a row with these pairs is judged: a printed figure before an estimate. */
unsigned regression_headline(enum regression regression, const struct pair pairs[HEADLINE_COUNT]);
