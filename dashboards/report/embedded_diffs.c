#include "dashboards/report/embedded_diffs.h"

/* Enough to show most methods in full. */
#define CONTEXT_LINES 30

static void clear_diff(void *data)
{
    g_free(((struct embedded_diff *)data)->text);
}

void embedded_diffs_init(struct embedded_diffs *embedded)
{
    *embedded = (struct embedded_diffs){{.capacity = EMBEDDED_DIFFS_MAX},
                                        g_array_new(false, false, sizeof(struct embedded_diff))};
    g_array_set_clear_func(embedded->diffs, clear_diff);
}

void embedded_diffs_fini(struct embedded_diffs *embedded)
{
    ranking_fini(&embedded->furthest);
    g_array_unref(embedded->diffs);
}

void embedded_diffs_offer(struct embedded_diffs *embedded, struct candidate *candidate)
{
    const struct row *row = candidate->row;
    const struct figure *base = metrics_find(&row->sides[SIDE_BASE].metrics, METRIC_BYTES);
    const struct figure *diff = metrics_find(&row->sides[SIDE_DIFF].metrics, METRIC_BYTES);
    struct rank rank = {
        .preferred = row->status == STATUS_CHANGED || row->status == STATUS_GC_ONLY,
        .amount = base && diff ? ABS(diff->value - base->value) : 0,
    };
    ranking_offer(&embedded->furthest, rank, candidate);
}

void embedded_diffs_want(struct embedded_diffs *embedded, const struct kept_row *kept)
{
    for (unsigned i = 0; i < embedded->diffs->len; i++)
        if (g_array_index(embedded->diffs, struct embedded_diff, i).kept == kept)
            return;
    struct embedded_diff shown = {.kept = kept};
    g_array_append_val(embedded->diffs, shown);
}

void embedded_diffs_want_first(struct embedded_diffs *embedded, const struct ranking *ranking)
{
    for (unsigned i = 0; i < MIN(ranking->count, EMBEDDED_DIFFS_PER_LIST); i++)
        embedded_diffs_want(embedded, ranking->entries[i].kept);
}

static void take_text(struct embedded_diff *shown, report_diff_fn diff_of, void *data)
{
    shown->text = diff_of(&shown->kept->source, &shown->kept->row, CONTEXT_LINES, data);
    shown->is_cut = shown->text && strlen(shown->text) > EMBEDDED_DIFF_MAX_BYTES;
    if (!shown->is_cut)
        return;
    g_autofree char *whole = shown->text;
    const char *last = memrchr(whole, '\n', EMBEDDED_DIFF_MAX_BYTES);
    shown->text = g_strndup(whole, last ? last + 1 - whole : 0);
}

static int compare_places(const void *one_entry, const void *other_entry)
{
    const struct kept_row *one = (*(struct embedded_diff *const *)one_entry)->kept;
    const struct kept_row *other = (*(struct embedded_diff *const *)other_entry)->kept;
    if (one->source.shard != other->source.shard)
        return one->source.shard < other->source.shard ? -1 : 1;
    /* An assembly is stored by type, and an .mch by number. */
    return one->source.file ? g_strcmp0(one->row.method, other->row.method)
                            : strverscmp(one->row.context, other->row.context);
}

void embedded_diffs_finish(struct embedded_diffs *embedded, unsigned most, report_diff_fn diff_of,
                           void *data)
{
    for (unsigned i = 0; i < embedded->furthest.count && embedded->diffs->len < most; i++)
        embedded_diffs_want(embedded, embedded->furthest.entries[i].kept);
    g_array_set_size(embedded->diffs, MIN(embedded->diffs->len, most));

    /* Read the listings in about their stored order: decompressing a frame costs more than a
     * diff. */
    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    for (unsigned i = 0; i < embedded->diffs->len; i++)
        g_ptr_array_add(in_order, &g_array_index(embedded->diffs, struct embedded_diff, i));
    g_ptr_array_sort(in_order, compare_places);
    for (unsigned i = 0; diff_of && i < in_order->len; i++) {
        struct embedded_diff *shown = in_order->pdata[i];
        if (status_is_compared(shown->kept->row.status))
            take_text(shown, diff_of, data);
    }
}
