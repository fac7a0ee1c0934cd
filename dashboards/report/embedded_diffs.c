#include "dashboards/report/embedded_diffs.h"

/* Enough that most methods are whole. */
#define CONTEXT_LINES 30

static void clear_exhibit(void *data)
{
    g_free(((struct exhibit *)data)->text);
}

void gallery_init(struct gallery *gallery)
{
    *gallery = (struct gallery){{.capacity = GALLERY_EXHIBITS_MAX},
                                g_array_new(false, false, sizeof(struct exhibit))};
    g_array_set_clear_func(gallery->exhibits, clear_exhibit);
}

void gallery_fini(struct gallery *gallery)
{
    ranking_fini(&gallery->furthest);
    g_array_unref(gallery->exhibits);
}

void gallery_offer(struct gallery *gallery, struct candidate *candidate)
{
    const struct row *row = candidate->row;
    const struct figure *base = metrics_find(&row->sides[SIDE_BASE].metrics, METRIC_BYTES);
    const struct figure *diff = metrics_find(&row->sides[SIDE_DIFF].metrics, METRIC_BYTES);
    struct rank rank = {
        .preferred = row->status == STATUS_CHANGED || row->status == STATUS_GC_ONLY,
        .amount = base && diff ? ABS(diff->value - base->value) : 0,
    };
    ranking_offer(&gallery->furthest, rank, candidate);
}

void gallery_want(struct gallery *gallery, const struct kept_row *kept)
{
    for (unsigned i = 0; i < gallery->exhibits->len; i++)
        if (g_array_index(gallery->exhibits, struct exhibit, i).kept == kept)
            return;
    struct exhibit exhibit = {.kept = kept};
    g_array_append_val(gallery->exhibits, exhibit);
}

void gallery_want_first(struct gallery *gallery, const struct ranking *ranking)
{
    for (unsigned i = 0; i < MIN(ranking->count, GALLERY_PER_LIST); i++)
        gallery_want(gallery, ranking->entries[i].kept);
}

static void take_text(struct exhibit *exhibit, report_diff_fn diff_of, void *data)
{
    exhibit->text = diff_of(&exhibit->kept->source, &exhibit->kept->row, CONTEXT_LINES, data);
    exhibit->is_cut = exhibit->text && strlen(exhibit->text) > GALLERY_DIFF_MAX_BYTES;
    if (!exhibit->is_cut)
        return;
    g_autofree char *whole = exhibit->text;
    const char *last = memrchr(whole, '\n', GALLERY_DIFF_MAX_BYTES);
    exhibit->text = g_strndup(whole, last ? last + 1 - whole : 0);
}

static int compare_places(const void *one_entry, const void *other_entry)
{
    const struct kept_row *one = (*(struct exhibit *const *)one_entry)->kept;
    const struct kept_row *other = (*(struct exhibit *const *)other_entry)->kept;
    if (one->source.shard != other->source.shard)
        return one->source.shard < other->source.shard ? -1 : 1;
    /* An assembly is stored by type, and an .mch by number. */
    return one->source.file ? g_strcmp0(one->row.method, other->row.method)
                            : strverscmp(one->row.context, other->row.context);
}

void gallery_finish(struct gallery *gallery, unsigned most, report_diff_fn diff_of, void *data)
{
    for (unsigned i = 0; i < gallery->furthest.count && gallery->exhibits->len < most; i++)
        gallery_want(gallery, gallery->furthest.entries[i].kept);
    g_array_set_size(gallery->exhibits, MIN(gallery->exhibits->len, most));

    /* Roughly as they are stored, since unpacking a frame of listings costs more than a diff. */
    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    for (unsigned i = 0; i < gallery->exhibits->len; i++)
        g_ptr_array_add(in_order, &g_array_index(gallery->exhibits, struct exhibit, i));
    g_ptr_array_sort(in_order, compare_places);
    for (unsigned i = 0; diff_of && i < in_order->len; i++) {
        struct exhibit *exhibit = in_order->pdata[i];
        if (status_is_compared(exhibit->kept->row.status))
            take_text(exhibit, diff_of, data);
    }
}
