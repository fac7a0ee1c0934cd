/* Groups a target's contexts with diffs by pattern (jit/pattern/pattern.h). It yields the common
 * patterns, each with its smallest example, and the regressions that have no common pattern. */
#pragma once

#include "dashboards/report/examples.h"
#include "dashboards/report/groups.h"

/* A pattern is common if it has at least two contexts and is among this many most frequent. */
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

/* A zeroed struct is empty. */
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

/* Offers a few rows of a group that should show its edit clearly: small ones, in which nothing else
 * changed. Unless `change` is NULL, only those whose size moved that way. */
void patterns_offer_clearest(const struct patterns *patterns, const struct group *group,
                             const fixed *change, struct ranking *into);

/* The headline that decides whether a row regressed. A printed PerfScore is preferred to an
 * estimate. */
unsigned regression_headline(enum regression regression, const struct pair pairs[HEADLINE_COUNT]);
