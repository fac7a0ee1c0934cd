#include "coordinator/query/place.h"

#include "coordinator/kinds/kind.h"
#include "coordinator/query/query.h"
#include "dashboards/report/join.h"
#include "protocol/blobs/blobs.h"

struct hunt {
    const char *context;
    const struct row *namesake;
    struct found_row *found;
    unsigned count;
};

static bool is_in(const struct plan *plan, unsigned shard, const struct place *place)
{
    struct report_source source = plan_source_of(plan, shard);
    return g_str_equal(source.target, place->target) &&
           g_str_equal(source.collection, place->collection);
}

static bool take_if_context(const struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    struct hunt *hunt = data;
    if (g_str_equal(row->context, hunt->context) && hunt->count++ == 0)
        row_copy(&hunt->found->row, row);
    return true;
}

static bool may_hold(const struct plan *plan, unsigned shard, const char *context)
{
    FOR_EACH_SIDE (side)
        if (plan_engine_of(plan, shard)->may_hold(plan_input_of(plan, shard, side), context))
            return true;
    return false;
}

bool place_find(const struct stored_run *run, const struct place *place, struct found_row *found,
                GError **error)
{
    struct hunt hunt = {.context = place->context, .found = found};
    for (unsigned shard = 0; hunt.count == 0 && shard < run->plan->shards->len; shard++) {
        if (!digest_is_set(&run->shards[shard].final) || !is_in(run->plan, shard, place) ||
            !may_hold(run->plan, shard, place->context))
            continue;
        found->shard = shard;
        g_autoptr(GBytes) file = run_kind_read_table(run, shard, error);
        if (!file ||
            !comparison_read_rows(text_of_bytes(file), ROWS_ALL, take_if_context, &hunt, error))
            return false;
    }
    return true;
}

static bool take_if_namesake(unsigned shard, const struct row *row, void *data,
                             GError **error G_GNUC_UNUSED)
{
    struct hunt *hunt = data;
    if (g_strcmp0(row->method, hunt->namesake->method) == 0 &&
        g_strcmp0(row->tier, hunt->namesake->tier) == 0 && hunt->count++ == 0) {
        hunt->found->shard = shard;
        row_copy(&hunt->found->row, row);
    }
    return true;
}

/* The collection to search on `target`: the same one if that target has it, else one of the same
 * family. */
static const char *partner_collection(const struct plan *plan, const struct report_source *own,
                                      const char *target)
{
    g_autofree char *family = join_family_of(own->target, own->collection);
    const char *partner = NULL;
    for (unsigned shard = 0; shard < plan->shards->len; shard++) {
        struct report_source source = plan_source_of(plan, shard);
        if (!g_str_equal(source.target, target))
            continue;
        if (g_str_equal(source.collection, own->collection))
            return own->collection;
        g_autofree char *other_family = partner ? NULL : join_family_of(target, source.collection);
        if (family && g_strcmp0(family, other_family) == 0)
            partner = source.collection;
    }
    return partner;
}

bool place_find_partner(struct store *store, const struct stored_run *run,
                        const struct found_row *own, const char *target, struct found_row *found,
                        GError **error)
{
    struct report_source source = plan_source_of(run->plan, own->shard);
    const char *collection = partner_collection(run->plan, &source, target);
    if (collection == source.collection)
        return place_find(run, &(struct place){target, collection, own->row.context}, found, error);
    if (!collection || !own->row.method)
        return true;

    struct query query = {.method = own->row.method, .target = target, .collection = collection};
    struct hunt hunt = {.namesake = &own->row, .found = found};
    bool searched = query_run(store, run, &query, take_if_namesake, &hunt, &(uint64_t){0}, error);
    if (hunt.count > 1)
        row_fini(&found->row);
    return searched;
}
