#include "coordinator/query/lookup.h"

#include "base/printable.h"
#include "jit/model/name_matcher.h"

/* The rows of the highest rank so far. */
struct matches {
    unsigned rank;
    GArray *found;
    uint64_t count;
};

struct search {
    const struct lookup *lookup;
    struct name_matcher *matcher;
    struct matches best;
    struct matches literal; /* those that hold the text exactly as it was typed */
};

static void keep(struct matches *matches, unsigned rank, unsigned shard, const struct row *row)
{
    if (rank < matches->rank)
        return;
    if (rank > matches->rank) {
        matches->rank = rank;
        matches->count = 0;
        g_array_set_size(matches->found, 0);
    }
    if (matches->count++ < LOOKUP_MATCHES_MAX) {
        struct found_row found = {.shard = shard};
        row_copy(&found.row, row);
        g_array_append_val(matches->found, found);
    }
}

/* Among equally good names, a context that differs comes first. */
static unsigned rank_of(enum name_match match, const struct row *row)
{
    return 2 * match + (match != NAME_EXACT && row->status != STATUS_SAME);
}

static bool consider(const struct report_source *source, const struct row *row, void *data,
                     GError **error G_GNUC_UNUSED)
{
    struct search *search = data;
    const struct lookup *lookup = search->lookup;
    const char *wanted = name_matcher_text(search->matcher);
    if ((lookup->target && !g_str_equal(lookup->target, source->target)) ||
        (lookup->collection && !g_str_equal(lookup->collection, source->collection)))
        return true;
    if (g_str_equal(row->context, wanted))
        keep(&search->best, G_MAXUINT, source->shard, row);
    bool is_number = wanted[strspn(wanted, G_CSET_DIGITS)] == '\0';
    if (is_number || !row->method)
        return true;
    enum name_match match = name_matcher_rate(search->matcher, text_of(row->method));
    if (match > NAME_NONE)
        keep(&search->best, rank_of(match, row), source->shard, row);
    else if (search->best.count == 0)
        name_matcher_offer(search->matcher, row->method);
    if (strstr(row->method, wanted))
        keep(&search->literal, rank_of(NAME_PART, row), source->shard, row);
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
    for (unsigned i = 0; i < search->best.found->len; i++) {
        const struct found_row *found = &g_array_index(search->best.found, struct found_row, i);
        struct report_source source = plan_source_of(plan, found->shard);
        g_string_append_printf(list, "\n  %s  %s  %s  %s  ", found->row.context, source.target,
                               source.collection, status_name(found->row.status));
        printable_append(list, text_of(found->row.method ? found->row.method : ""));
        if (found->row.tier && plan_collection_of(plan, found->shard)->is_workload) {
            g_string_append(list, "  ");
            printable_append(list, text_of(found->row.tier));
        }
    }
    error_input(error,
                "%" G_GUINT64_FORMAT " contexts match '%s'; name one of them, with --collection if "
                "need be:%s%s",
                search->best.count, search->lookup->wanted, list->str,
                search->best.count > search->best.found->len ? "\n  ..." : "");
}

static void clear_found(void *data)
{
    row_fini(&((struct found_row *)data)->row);
}

static GArray *new_found(void)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(struct found_row));
    g_array_set_clear_func(found, clear_found);
    return found;
}

GArray *lookup_rows(const struct stored_run *run, const struct lookup *lookup, GError **error)
{
    g_autoptr(name_matcher_handle) matcher = name_matcher_new(lookup->wanted);
    g_autoptr(GArray) best = new_found();
    g_autoptr(GArray) literal = new_found();
    struct search search = {lookup, matcher, {.found = best}, {.found = literal}};
    if (!result_each_row(run, ROWS_ALL, consider, &search, error))
        return NULL;
    if (best->len == 0) {
        g_auto(GStrv) nearest = name_matcher_nearest(matcher);
        g_autofree char *hint = name_describe_nearest(nearest);
        error_input(error, "run %" G_GINT64_FORMAT " has no context or method '%s'%s%s", run->id,
                    lookup->wanted,
                    lookup->target || lookup->collection ? " in that target or collection" : "",
                    hint);
        return NULL;
    }
    if (is_one_context(run->plan, best))
        return g_steal_pointer(&best);
    if (search.best.rank < 2 * NAME_EXACT && literal->len > 0 && is_one_context(run->plan, literal))
        return g_steal_pointer(&literal);
    refuse_as_ambiguous(run->plan, &search, error);
    return NULL;
}
