#include "coordinator/query/lookup.h"

#include "base/printable.h"

/* Best first. */
enum match {
    MATCH_CONTEXT,
    MATCH_METHOD,
    MATCH_PART_THAT_DIFFERS,
    MATCH_PART,
    MATCH_NONE,
};

struct search {
    const struct lookup *lookup;
    enum match best;
    GArray *found;
    uint64_t count;
};

static enum match match_of(const struct lookup *lookup, const struct report_source *source,
                           const struct row *row)
{
    if ((lookup->target && !g_str_equal(lookup->target, source->target)) ||
        (lookup->collection && !g_str_equal(lookup->collection, source->collection)))
        return MATCH_NONE;
    if (g_str_equal(row->context, lookup->wanted))
        return MATCH_CONTEXT;
    bool is_number = lookup->wanted[strspn(lookup->wanted, G_CSET_DIGITS)] == '\0';
    if (is_number || !row->method || !strstr(row->method, lookup->wanted))
        return MATCH_NONE;
    if (g_str_equal(row->method, lookup->wanted))
        return MATCH_METHOD;
    return row->status == STATUS_SAME ? MATCH_PART : MATCH_PART_THAT_DIFFERS;
}

static bool consider(const struct report_source *source, const struct row *row, void *data,
                     GError **error G_GNUC_UNUSED)
{
    struct search *search = data;
    enum match match = match_of(search->lookup, source, row);
    if (match == MATCH_NONE || match > search->best)
        return true;
    if (match < search->best) {
        search->best = match;
        search->count = 0;
        g_array_set_size(search->found, 0);
    }
    if (search->count++ < LOOKUP_MATCHES_MAX) {
        struct found_row found = {.shard = source->shard};
        row_copy(&found.row, row);
        g_array_append_val(search->found, found);
    }
    return true;
}

static bool is_one_context(const struct plan *plan, const GArray *found)
{
    const struct found_row *first = &g_array_index(found, struct found_row, 0);
    for (unsigned i = 1; i < found->len; i++) {
        const struct found_row *other = &g_array_index(found, struct found_row, i);
        if (!g_str_equal(first->row.context, other->row.context) ||
            plan_collection_of(plan, first->shard) != plan_collection_of(plan, other->shard))
            return false;
    }
    return true;
}

static void refuse_as_ambiguous(const struct plan *plan, const struct search *search,
                                GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < search->found->len; i++) {
        const struct found_row *found = &g_array_index(search->found, struct found_row, i);
        struct report_source source = plan_source_of(plan, found->shard);
        g_string_append_printf(list, "\n  %s  %s  %s  %s  ", found->row.context, source.target,
                               source.collection, status_name(found->row.status));
        printable_append(list, text_of(found->row.method ? found->row.method : ""));
    }
    error_input(error,
                "%" G_GUINT64_FORMAT " contexts match '%s'; name one of them, with --collection if "
                "need be:%s%s",
                search->count, search->lookup->wanted, list->str,
                search->count > search->found->len ? "\n  ..." : "");
}

static void clear_found(void *data)
{
    row_fini(&((struct found_row *)data)->row);
}

GArray *lookup_rows(const struct stored_run *run, const struct lookup *lookup, GError **error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct found_row));
    g_array_set_clear_func(found, clear_found);
    struct search search = {lookup, MATCH_NONE, found, 0};
    if (!result_each_row(run, ROWS_ALL, consider, &search, error))
        return NULL;
    if (found->len == 0) {
        error_input(error, "run %" G_GINT64_FORMAT " has no context or method '%s'%s", run->id,
                    lookup->wanted,
                    lookup->target || lookup->collection ? " in that target or collection" : "");
        return NULL;
    }
    if (!is_one_context(run->plan, found)) {
        refuse_as_ambiguous(run->plan, &search, error);
        return NULL;
    }
    return g_steal_pointer(&found);
}
