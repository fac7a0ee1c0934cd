#include "dashboards/report/families.h"

#include "jit/pattern/family.h"

/* Families lead until they have this share together, and none leads with less than the second. */
#define LEADING_SHARE 0.85
#define LEAST_SHARE 0.04
/* How many diffs are read to find a short one: for the first family, and for each other. */
#define FIRST_CANDIDATES 6
#define OTHER_CANDIDATES 2

/* One pattern on one target. */
struct member {
    const char *target;
    const struct group *group;
    const struct patterns *patterns;
};

static void free_family(void *data)
{
    struct family *family = data;
    g_free(family->words);
    g_free(family->text);
    g_ptr_array_unref(family->targets);
    g_array_unref(family->members);
    g_free(family);
}

static struct family *open_family(struct families *families, const char *pattern)
{
    if (!families->by_words)
        families->by_words = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_family);
    g_autofree char *words = family_words(pattern);
    struct family *family = g_hash_table_lookup(families->by_words, words);
    if (!family) {
        family = g_new0(struct family, 1);
        family->words = g_steal_pointer(&words);
        family->targets = g_ptr_array_new();
        family->members = g_array_new(false, false, sizeof(struct member));
        g_hash_table_insert(families->by_words, family->words, family);
    }
    return family;
}

static void add_totals(struct group_totals *into, const struct group_totals *from)
{
    into->contexts += from->contexts;
    into->wholes += from->wholes;
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        sums_add(&into->sums[headline], &from->sums[headline]);
}

void families_add(struct families *families, const char *target, const struct patterns *patterns)
{
    for (unsigned i = 0; i < patterns->groups.sorted->len; i++) {
        const struct group *group = groups_at(&patterns->groups, i);
        add_totals(&families->all, &group->totals);
        if (!*group->key) {
            add_totals(&families->unnamed, &group->totals);
            continue;
        }
        struct family *family = open_family(families, group->key);
        struct member member = {target, group, patterns};
        add_totals(&family->totals, &group->totals);
        g_array_append_val(family->members, member);
        if (!g_ptr_array_find(family->targets, target, NULL))
            g_ptr_array_add(family->targets, (void *)target);
    }
}

static void find_commonest(struct family *family)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    size_t most = 0;
    for (unsigned i = 0; i < family->members->len; i++) {
        const struct group *group = g_array_index(family->members, struct member, i).group;
        size_t count =
            GPOINTER_TO_SIZE(g_hash_table_lookup(counts, group->key)) + group->totals.contexts;
        g_hash_table_insert(counts, group->key, GSIZE_TO_POINTER(count));
        if (count > most) {
            most = count;
            family->commonest = group->key;
        }
    }
}

static fixed size_moved(const struct family *family)
{
    return ABS(sums_delta(family->totals.sums[headline_of(HEADLINE_SIZE, false)]));
}

static void set_shares(struct families *families)
{
    fixed moved = 0;
    for (unsigned i = 0; i < families->sorted->len; i++)
        moved += size_moved(families_at(families, i));
    for (unsigned i = 0; i < families->sorted->len; i++) {
        struct family *family = families->sorted->pdata[i];
        family->share = (double)family->totals.contexts / (double)families->all.contexts;
        if (moved)
            family->share =
                (family->share + fixed_to_double(size_moved(family)) / fixed_to_double(moved)) / 2;
    }
}

static int compare_families(const void *one_entry, const void *other_entry)
{
    const struct family *one = *(struct family *const *)one_entry;
    const struct family *other = *(struct family *const *)other_entry;
    if (one->share != other->share)
        return one->share > other->share ? -1 : 1;
    return strcmp(one->words, other->words);
}

/* Offers the clearest rows of the family's frequent patterns, on the first target that has many. */
static void offer_candidates(const struct family *family, const fixed *change,
                             struct ranking *candidates)
{
    uint64_t most = 0;
    for (unsigned i = 0; i < family->members->len; i++)
        most = MAX(most, g_array_index(family->members, struct member, i).group->totals.contexts);
    const char *target = NULL;
    for (unsigned i = 0; i < family->members->len; i++) {
        const struct member *member = &g_array_index(family->members, struct member, i);
        if (3 * member->group->totals.contexts < most || (target && member->target != target))
            continue;
        patterns_offer_clearest(member->patterns, member->group, change, candidates);
        target = candidates->count ? member->target : NULL;
    }
}

/* The example is the candidate with the shortest diff. It moves in size as its family does, if any
 * does. */
static void choose_example(struct family *family, unsigned most, report_diff_fn diff_of, void *data)
{
    struct ranking candidates = {.capacity = most, .distinct_methods = true};
    fixed change = sums_delta(family->totals.sums[headline_of(HEADLINE_SIZE, false)]);
    offer_candidates(family, &change, &candidates);
    if (candidates.count == 0)
        offer_candidates(family, NULL, &candidates);
    family->example = candidates.entries[0].kept;
    for (unsigned i = 0; i < candidates.count; i++) {
        const struct ranked *entry = &candidates.entries[i];
        if (family->text && entry->rank.preferred != candidates.entries[0].rank.preferred)
            break;
        g_autofree char *text = example_text(entry->kept, diff_of, data);
        if (text && (!family->text || count_lines(text) < count_lines(family->text))) {
            g_free(family->text);
            family->text = g_steal_pointer(&text);
            family->example = entry->kept;
        }
    }
    ranking_fini(&candidates);
}

void families_finish(struct families *families, report_diff_fn diff_of, void *data)
{
    families->sorted = g_ptr_array_new();
    g_autoptr(GList) all = families->by_words ? g_hash_table_get_values(families->by_words) : NULL;
    for (const GList *link = all; link; link = link->next)
        g_ptr_array_add(families->sorted, link->data);
    set_shares(families);
    g_ptr_array_sort(families->sorted, compare_families);

    double covered = 0;
    for (unsigned i = 0; i < families->sorted->len; i++) {
        struct family *family = families->sorted->pdata[i];
        find_commonest(family);
        if (i < FAMILIES_MAX_EXAMPLES)
            choose_example(family, i ? OTHER_CANDIDATES : FIRST_CANDIDATES, diff_of, data);
        if (i == 0 ||
            (i < FAMILIES_MAX_LEADING && covered < LEADING_SHARE && family->share >= LEAST_SHARE))
            families->leading_count++;
        covered += family->share;
    }
}

void families_fini(struct families *families)
{
    g_clear_pointer(&families->sorted, g_ptr_array_unref);
    g_clear_pointer(&families->by_words, g_hash_table_unref);
}

struct group_totals families_remainder(const struct families *families, unsigned shown)
{
    struct group_totals rest = families->unnamed;
    for (unsigned i = shown; i < families->sorted->len; i++)
        add_totals(&rest, &families_at(families, i)->totals);
    return rest;
}

const struct family *families_commonest_in(const struct families *families, const char *target)
{
    const struct family *commonest = NULL;
    uint64_t most = 0;
    for (unsigned i = 0; i < families->sorted->len; i++) {
        const struct family *family = families_at(families, i);
        uint64_t count = 0;
        for (unsigned j = 0; j < family->members->len; j++) {
            const struct member *member = &g_array_index(family->members, struct member, j);
            count += member->target == target ? member->group->totals.contexts : 0;
        }
        if (count > most) {
            most = count;
            commonest = family;
        }
    }
    return commonest;
}
