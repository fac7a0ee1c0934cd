#include "dashboards/report/patterns.h"

#define CLEAREST_KEPT 3
#define DIRECTIONS 3

/* Which patterns are common is known only at the end, so each keeps its own worst rows. */
struct notables {
    struct ranking smallest;
    struct ranking clearest[DIRECTIONS];
    struct regressions regressions[REGRESSION_COUNT];
};

static unsigned direction_of(fixed change)
{
    return 1 + (change > 0) - (change < 0);
}

static void free_notables(void *data)
{
    struct notables *notables = data;
    ranking_fini(&notables->smallest);
    for (unsigned i = 0; i < DIRECTIONS; i++)
        ranking_fini(&notables->clearest[i]);
    for (enum regression regression = 0; regression < REGRESSION_COUNT; regression++)
        ranking_fini(&notables->regressions[regression].worst);
    g_free(notables);
}

static void init_regressions(struct regressions regressions[REGRESSION_COUNT])
{
    for (enum regression regression = 0; regression < REGRESSION_COUNT; regression++)
        regressions[regression].worst =
            (struct ranking){.capacity = PATTERNS_MAX_UNEXPLAINED, .distinct_methods = true};
}

static struct notables *open_notables(struct patterns *patterns, const struct group *group)
{
    if (!patterns->notables)
        patterns->notables = g_hash_table_new_full(NULL, NULL, NULL, free_notables);
    struct notables *notables = g_hash_table_lookup(patterns->notables, group);
    if (!notables) {
        notables = g_new0(struct notables, 1);
        notables->smallest.capacity = 1;
        for (unsigned i = 0; i < DIRECTIONS; i++)
            notables->clearest[i] =
                (struct ranking){.capacity = CLEAREST_KEPT, .distinct_methods = true};
        init_regressions(notables->regressions);
        g_hash_table_insert(patterns->notables, (void *)group, notables);
    }
    return notables;
}

unsigned regression_headline(enum regression regression, const struct pair pairs[HEADLINE_COUNT])
{
    if (regression == REGRESSION_SIZE)
        return headline_of(HEADLINE_SIZE, false);
    return headline_of(HEADLINE_PERFSCORE, !pairs[headline_of(HEADLINE_PERFSCORE, false)].known);
}

void patterns_offer(struct patterns *patterns, struct candidate *candidate,
                    const struct pair pairs[HEADLINE_COUNT])
{
    const struct row *row = candidate->row;
    const struct group *group =
        groups_add(&patterns->groups, row->pattern ? row->pattern : "", row, pairs);
    struct notables *notables = open_notables(patterns, group);
    struct pair size = pairs[headline_of(HEADLINE_SIZE, false)];
    ranking_offer(&notables->smallest, (struct rank){.amount = -size.base}, candidate);
    struct rank clarity = {.preferred = row->pattern_is_whole, .amount = -size.base - size.diff};
    ranking_offer(&notables->clearest[direction_of(size.diff - size.base)], clarity, candidate);

    for (enum regression regression = 0; regression < REGRESSION_COUNT; regression++) {
        struct pair pair = pairs[regression_headline(regression, pairs)];
        if (pair.diff <= pair.base)
            continue;
        struct rank rank = {
            .score = regression == REGRESSION_PERFSCORE ? steepness(pair.base, pair.diff) : 0,
            .amount = pair.diff - pair.base,
        };
        notables->regressions[regression].count++;
        ranking_offer(&notables->regressions[regression].worst, rank, candidate);
    }
}

static void merge_regressions(struct regressions *into, const struct regressions *from)
{
    into->count += from->count;
    ranking_merge(&into->worst, &from->worst);
}

void patterns_finish(struct patterns *patterns, report_diff_fn diff_of, void *data)
{
    groups_sort(&patterns->groups, GROUPS_BY_CONTEXTS);
    init_regressions(patterns->unexplained);
    for (unsigned i = 0; i < patterns->groups.sorted->len; i++) {
        const struct group *group = groups_at(&patterns->groups, i);
        const struct notables *notables = g_hash_table_lookup(patterns->notables, group);
        if (i < PATTERNS_MAX_COMMON && group->totals.contexts > 1 && *group->key) {
            const struct kept_row *smallest = notables->smallest.entries[0].kept;
            patterns->common[patterns->common_count++] =
                (struct common_pattern){group, smallest, example_text(smallest, diff_of, data)};
            continue;
        }
        for (enum regression regression = 0; regression < REGRESSION_COUNT; regression++)
            merge_regressions(&patterns->unexplained[regression],
                              &notables->regressions[regression]);
    }
}

void patterns_offer_clearest(const struct patterns *patterns, const struct group *group,
                             const fixed *change, struct ranking *into)
{
    const struct notables *notables = g_hash_table_lookup(patterns->notables, group);
    for (unsigned i = 0; i < DIRECTIONS; i++)
        if (!change || i == direction_of(*change))
            ranking_merge(into, &notables->clearest[i]);
}

void patterns_fini(struct patterns *patterns)
{
    for (unsigned i = 0; i < patterns->common_count; i++)
        g_free(patterns->common[i].text);
    for (enum regression regression = 0; regression < REGRESSION_COUNT; regression++)
        ranking_fini(&patterns->unexplained[regression].worst);
    g_clear_pointer(&patterns->notables, g_hash_table_unref);
    groups_fini(&patterns->groups);
}
