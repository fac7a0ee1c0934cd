#include "dashboards/report/groups.h"

#include <xxhash.h>

#include "dashboards/report/grouping.h"

static void free_group(void *data)
{
    struct group *group = data;
    g_free(group->key);
    g_hash_table_unref(group->method_hashes);
    g_free(group);
}

static struct group *open_group(struct groups *groups, const char *key)
{
    if (!groups->by_key)
        groups->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_group);
    struct group *group = g_hash_table_lookup(groups->by_key, key);
    if (!group) {
        group = g_new0(struct group, 1);
        group->key = g_strdup(key);
        group->method_hashes = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(groups->by_key, group->key, group);
    }
    return group;
}

const struct group *groups_add(struct groups *groups, const char *key, const struct row *row,
                               const struct pair pairs[HEADLINE_COUNT])
{
    struct group *group = open_group(groups, key);
    struct group_totals *totals = &group->totals;
    struct text method = text_of(row->method ? row->method : row->context);
    totals->contexts++;
    totals->wholes += row->pattern_is_whole;
    totals->methods += g_hash_table_add(group->method_hashes,
                                        GSIZE_TO_POINTER(XXH3_64bits(method.data, method.length)));
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++) {
        if (pairs[headline].known) {
            struct sums pair = sums_of_pair(pairs[headline].base, pairs[headline].diff);
            sums_add(&totals->sums[headline], &pair);
        }
    }
    return group;
}

static int compare_groups(const void *one_entry, const void *other_entry, void *data)
{
    const struct group *one = *(struct group *const *)one_entry;
    const struct group *other = *(struct group *const *)other_entry;
    if (!*one->key || !*other->key)
        return !*one->key - !*other->key;
    enum group_order order = *(const enum group_order *)data;
    int by_tier = order == GROUPS_BY_TIER
                      ? grouping_tier_order(one->key) - grouping_tier_order(other->key)
                      : 0;
    if (by_tier)
        return by_tier;

    unsigned size = headline_of(HEADLINE_SIZE, false);
    fixed one_change = ABS(sums_delta(one->totals.sums[size]));
    fixed other_change = ABS(sums_delta(other->totals.sums[size]));
    int by_bytes = (one_change < other_change) - (one_change > other_change);
    int by_contexts = (one->totals.contexts < other->totals.contexts) -
                      (one->totals.contexts > other->totals.contexts);
    if (by_bytes && (!by_contexts || order != GROUPS_BY_CONTEXTS))
        return by_bytes;
    return by_contexts ? by_contexts : strcmp(one->key, other->key);
}

void groups_sort(struct groups *groups, enum group_order order)
{
    groups->sorted = g_ptr_array_new();
    g_autoptr(GList) all = groups->by_key ? g_hash_table_get_values(groups->by_key) : NULL;
    for (const GList *link = all; link; link = link->next)
        g_ptr_array_add(groups->sorted, link->data);
    g_ptr_array_sort_with_data(groups->sorted, compare_groups, &order);
}

static void add_to_set(void *key, void *value G_GNUC_UNUSED, void *set)
{
    g_hash_table_add(set, key);
}

struct group_totals groups_remainder(const struct groups *groups, unsigned shown)
{
    struct group_totals rest = {0};
    g_autoptr(GHashTable) method_hashes = g_hash_table_new(NULL, NULL);
    for (unsigned i = shown; i < groups->sorted->len; i++) {
        const struct group *group = groups_at(groups, i);
        rest.contexts += group->totals.contexts;
        rest.wholes += group->totals.wholes;
        for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
            sums_add(&rest.sums[headline], &group->totals.sums[headline]);
        g_hash_table_foreach(group->method_hashes, add_to_set, method_hashes);
    }
    rest.methods = g_hash_table_size(method_hashes);
    return rest;
}

void groups_fini(struct groups *groups)
{
    g_clear_pointer(&groups->sorted, g_ptr_array_unref);
    g_clear_pointer(&groups->by_key, g_hash_table_unref);
}
