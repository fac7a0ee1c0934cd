#include "coordinator/results/cross_target.h"

#include "coordinator/kinds/kind.h"
#include "protocol/blobs/blobs.h"
#include "protocol/results/comparison.h"

#define REPORTED_PER_KIND 10

struct walk {
    struct join *join;
    struct report_source source;
    /* The assemblies in which something changed, with "" standing for every .mch. Only these are
     * read in full. */
    GHashTable *changed_places;
};

GPtrArray *cross_target_names(const struct plan *plan)
{
    GPtrArray *names = g_ptr_array_new();
    for (unsigned shard = 0; shard < plan->shards->len; shard++) {
        const char *name = plan_source_of(plan, shard).target;
        if (!g_ptr_array_find(names, name, NULL))
            g_ptr_array_add(names, (void *)name);
    }
    return names;
}

static const char *place_of(const struct report_source *source)
{
    return source->file ? source->file : "";
}

static bool offer(const struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    const struct walk *walk = data;
    if (status_is_compared(row->status))
        g_hash_table_add(walk->changed_places, (void *)place_of(&walk->source));
    join_offer(walk->join, &walk->source, row);
    return true;
}

static bool wants(const struct row *names, void *data)
{
    const struct walk *walk = data;
    return join_wants(walk->join, &walk->source, names);
}

static bool complete(const struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    const struct walk *walk = data;
    join_complete(walk->join, &walk->source, row);
    return true;
}

static bool is_joined(const struct join *join, const char *target)
{
    return g_str_equal(join->targets[0], target) || g_str_equal(join->targets[1], target);
}

static bool read_rows(const struct stored_run *run, enum comparison_rows which, struct walk *walk,
                      GError **error)
{
    for (unsigned shard = 0; shard < run->plan->shards->len; shard++) {
        walk->source = plan_source_of(run->plan, shard);
        if (!digest_is_set(&run->shards[shard].final) ||
            !is_joined(walk->join, walk->source.target) ||
            (which == ROWS_ALL &&
             !g_hash_table_contains(walk->changed_places, place_of(&walk->source))))
            continue;
        g_autoptr(GBytes) file = run_kind_read_table(run, shard, error);
        if (!file || !comparison_read_wanted_rows(
                         text_of_bytes(file), which, which == ROWS_ALL ? wants : NULL,
                         which == ROWS_ALL ? complete : offer, walk, error))
            return false;
    }
    return true;
}

static void find_unshared_collections(const struct plan *plan, struct join *join)
{
    g_autofree unsigned *halves = g_new0(unsigned, plan->collections->len);
    for (unsigned shard = 0; shard < plan->shards->len; shard++)
        for (int half = 0; half < JOIN_TARGETS; half++)
            if (g_str_equal(join->targets[half], plan_source_of(plan, shard).target))
                halves[plan_shard_at(plan, shard)->collection] |= 1U << half;
    for (unsigned i = 0; i < plan->collections->len; i++) {
        const struct plan_collection *collection = plan->collections->pdata[i];
        for (int half = 0; half < JOIN_TARGETS; half++)
            if (halves[i] == 1U << half)
                join_match_by_name(join, join->targets[half], collection->name);
    }
}

static const char *other_target(const GPtrArray *names, const char *taken)
{
    for (unsigned i = 0; i < names->len; i++)
        if (g_strcmp0(names->pdata[i], taken) != 0)
            return names->pdata[i];
    return NULL;
}

struct join *cross_target_join(const struct stored_run *run, const char *first_target,
                               const char *second_target, const char *metric,
                               const struct join_page *page, GError **error)
{
    if (!plan_check_place(run->plan, first_target, NULL, error) ||
        !plan_check_place(run->plan, second_target, NULL, error))
        return NULL;
    g_autoptr(GPtrArray) names = cross_target_names(run->plan);
    const char *first = first_target ? first_target : other_target(names, second_target);
    const char *second = second_target ? second_target : other_target(names, first);
    if (!first || !second || g_str_equal(first, second)) {
        error_input(error, "a join needs two different targets of one run");
        return NULL;
    }

    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    struct walk walk = {.join = join_new(first, second, metric ? metric : METRIC_BYTES),
                        .changed_places = places};
    find_unshared_collections(run->plan, walk.join);
    if (read_rows(run, ROWS_NOT_SAME, &walk, error) && read_rows(run, ROWS_ALL, &walk, error))
        join_finish(walk.join, page);
    else
        g_clear_pointer(&walk.join, join_free);
    return walk.join;
}

bool cross_target_add_to_report(const struct stored_run *run, struct report *report, GError **error)
{
    g_autoptr(GPtrArray) names = cross_target_names(run->plan);
    for (unsigned i = 1; i < names->len && !report_is_partial(report) && !report->is_lean; i++) {
        struct join *join =
            cross_target_join(run, names->pdata[0], names->pdata[i], NULL,
                              &(struct join_page){.most = REPORTED_PER_KIND}, error);
        if (!join)
            return false;
        g_ptr_array_add(report->joins, join);
    }
    return true;
}
