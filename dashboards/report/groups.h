/* Sums the contexts with diffs by some key. The same rows give the same groups, in any order. */
#pragma once

#include "dashboards/report/headline.h"

struct group_totals {
    uint64_t contexts;
    uint64_t methods; /* distinct names */
    uint64_t wholes;  /* the contexts whose pattern is all that changed */
    struct sums sums[HEADLINE_RANKED_COUNT];
};

struct group {
    char *key;
    struct group_totals totals;
    GHashTable *method_hashes;
};

/* A zeroed struct is empty. */
struct groups {
    GHashTable *by_key;
    GPtrArray *sorted; /* of struct group; groups_sort() sets it */
};

enum group_order {
    GROUPS_BY_CONTEXTS, /* the most first */
    GROUPS_BY_BYTES,    /* the largest change first, either way */
    GROUPS_BY_TIER,     /* Tier1 first, and otherwise by bytes */
};

/* `pairs` are the row's. Returns the group that it joined. */
const struct group *groups_add(struct groups *groups, const char *key, const struct row *row,
                               const struct pair pairs[HEADLINE_COUNT]);
/* Sorts the groups, with an empty key last. No row may be added afterwards. */
void groups_sort(struct groups *groups, enum group_order order);
/* The totals of all but the first `shown` groups. */
struct group_totals groups_remainder(const struct groups *groups, unsigned shown);
void groups_fini(struct groups *groups);

static inline const struct group *groups_at(const struct groups *groups, unsigned index)
{
    return groups->sorted->pdata[index];
}
