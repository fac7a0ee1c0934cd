#include "worker/jobs/compare.h"

#include "base/read_ahead.h"
#include "jit/analysis/compare.h"
#include "jit/normal/handle_names.h"
#include "protocol/plan/job_spec.h"
#include "worker/jobs/job.h"

/* Each batch decompresses its own frames, so a smaller one would repeat more of that. */
#define BATCH_CONTEXTS 1024

/* The handles without a name in contexts that seem unchanged, where they could hide a change. */
struct unnamed {
    unsigned handles;
    unsigned contexts;
};

/* An entry is NULL if that side lacks the context. */
struct entry_pair {
    const struct context_entry *entries[SIDE_COUNT];
};

/* Some of the pairs, which one thread compares. */
struct batch {
    struct pack_reader readers[SIDE_COUNT];
    struct comparer *comparer;
    GArray *rows;
    struct unnamed unnamed;
};

struct walk {
    struct pack *const *packs;
    const struct compare_settings *settings;
    GArray *pairs;          /* of struct entry_pair */
    GAsyncQueue *comparers; /* those not in use, which have learnt many instructions */
    struct comparison_writer *out;
    unsigned next[SIDE_COUNT];
    GHashTable *by_context[SIDE_COUNT]; /* made when first needed */
    struct unnamed unnamed;
};

static void count_unnamed(struct unnamed *unnamed, const struct row *row,
                          const struct text listings[SIDE_COUNT])
{
    if (!status_is_compared(row->status) || row->status == STATUS_CHANGED)
        return;
    unsigned base = handle_names_count_unknown(listings[SIDE_BASE]);
    unsigned diff = handle_names_count_unknown(listings[SIDE_DIFF]);
    unnamed->handles += MAX(base, diff);
    unnamed->contexts += base > 0 || diff > 0;
}

static void report_unnamed(const struct unnamed *unnamed, struct comparison_writer *out)
{
    if (unnamed->handles == 0)
        return;
    g_autofree char *text = g_strdup_printf("%u handle%s could not be named in %u unchanged "
                                            "context%s, so a change of callee, string or "
                                            "type there would not be seen.",
                                            unnamed->handles, unnamed->handles == 1 ? "" : "s",
                                            unnamed->contexts, unnamed->contexts == 1 ? "" : "s");
    comparison_writer_add_notice(out, NOTICE_NOTE, text);
}

static bool read_side(struct pack_reader *reader, const struct context_entry *entry,
                      struct row_side *side, struct text *listing, GError **error)
{
    *listing = text_of("");
    if (!entry) {
        side->outcome =
            pack_ending(reader->pack, NULL) == ENDING_COMPLETE ? OUTCOME_ABSENT : OUTCOME_UNREACHED;
        return true;
    }
    side->outcome = entry->outcome;
    side->note = g_strdup(entry->note);
    if (entry->metrics && !metrics_parse(&side->metrics, entry->metrics))
        return error_system(error, "context %s has malformed figures", entry->context);
    return (entry->outcome != OUTCOME_COMPILED && entry->outcome != OUTCOME_UNSTABLE) ||
           pack_reader_read(reader, entry, listing, error);
}

/* Whether --method leaves the context out, which is quicker to find than what changed in it. */
static bool is_left_out(struct method_filter *methods, const struct text listings[SIDE_COUNT])
{
    struct text method;
    struct text tier;
    if (!methods || !listing_read_name(listings[SIDE_BASE], &method, &tier))
        return false;
    g_autofree char *name = g_utf8_make_valid(method.data, (gssize)method.length);
    return !method_filter_keeps(methods, name);
}

static bool compare_context(const struct walk *walk, struct batch *batch,
                            const struct context_entry *const entries[SIDE_COUNT], struct row *row,
                            GError **error)
{
    struct text listings[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        if (!read_side(&batch->readers[side], entries[side], &row->sides[side], &listings[side],
                       error))
            return false;
        if (entries[side] && !row->context)
            row->context = g_strdup(entries[side]->context);
    }
    if (is_left_out(walk->settings->methods, listings))
        return true;
    comparer_fill_row(batch->comparer, row, listings);
    FOR_EACH_SIDE (side)
        if (entries[side] && !row->method)
            row->method = g_strdup(entries[side]->method);
    if (method_filter_keeps_row(walk->settings->methods, row)) {
        count_unnamed(&batch->unnamed, row, listings);
        g_array_append_val(batch->rows, *row);
        *row = (struct row){0};
    }
    return true;
}

static void *compare_batch(unsigned number, void *data, GError **error)
{
    const struct walk *walk = data;
    const struct compare_settings *settings = walk->settings;
    struct batch batch = {
        .readers = {{.pack = walk->packs[SIDE_BASE]}, {.pack = walk->packs[SIDE_DIFF]}},
        .comparer = g_async_queue_try_pop(walk->comparers),
        .rows = g_array_new(FALSE, FALSE, sizeof(struct row))};
    if (!batch.comparer)
        batch.comparer = comparer_new(settings->mask_addresses);
    g_array_set_clear_func(batch.rows, (GDestroyNotify)row_fini);
    unsigned end = MIN((number + 1) * BATCH_CONTEXTS, walk->pairs->len);
    bool going = true;
    for (unsigned i = number * BATCH_CONTEXTS; going && i < end; i++) {
        const struct entry_pair *pair = &g_array_index(walk->pairs, struct entry_pair, i);
        struct row row = {0};
        going = settings->cancel && atomic_load(settings->cancel)
                    ? error_system(error, "cancelled")
                    : compare_context(walk, &batch, pair->entries, &row, error);
        row_fini(&row);
    }
    g_async_queue_push(walk->comparers, g_steal_pointer(&batch.comparer));
    FOR_EACH_SIDE (side)
        pack_reader_fini(&batch.readers[side]);
    return g_memdup2(&batch, sizeof batch);
}

static bool take_batch(unsigned number G_GNUC_UNUSED, void *thing, void *data,
                       GError **error G_GNUC_UNUSED)
{
    const struct batch *batch = thing;
    struct walk *walk = data;
    for (unsigned i = 0; i < batch->rows->len; i++)
        comparison_writer_add_row(walk->out, &g_array_index(batch->rows, struct row, i));
    walk->unnamed.handles += batch->unnamed.handles;
    walk->unnamed.contexts += batch->unnamed.contexts;
    return true;
}

static void free_batch(void *data)
{
    struct batch *batch = data;
    g_array_unref(batch->rows);
    g_free(batch);
}

static const struct context_entry *find_context(struct walk *walk, enum side side,
                                                const char *context)
{
    if (!walk->by_context[side]) {
        walk->by_context[side] = g_hash_table_new(g_str_hash, g_str_equal);
        for (unsigned i = 0; i < pack_count(walk->packs[side]); i++) {
            const struct context_entry *entry = pack_entry_at(walk->packs[side], i);
            g_hash_table_insert(walk->by_context[side], (char *)entry->context, (void *)entry);
        }
    }
    return g_hash_table_lookup(walk->by_context[side], context);
}

/* Takes the next context of the two sorted tables. False when both are used up. In two builds a
 * context may be in two places, and then comes at the base's. */
static bool next_pair(struct walk *walk, const struct context_entry *entries[SIDE_COUNT])
{
    do {
        FOR_EACH_SIDE (side)
            entries[side] = walk->next[side] < pack_count(walk->packs[side])
                                ? pack_entry_at(walk->packs[side], walk->next[side])
                                : NULL;
        if (entries[SIDE_BASE] && entries[SIDE_DIFF]) {
            int order = pack_entry_compare(entries[SIDE_BASE], entries[SIDE_DIFF]);
            if (order != 0)
                entries[order < 0 ? SIDE_DIFF : SIDE_BASE] = NULL;
        }
        FOR_EACH_SIDE (side)
            walk->next[side] += entries[side] != NULL;
    } while (!entries[SIDE_BASE] && entries[SIDE_DIFF] &&
             find_context(walk, SIDE_BASE, entries[SIDE_DIFF]->context));
    if (entries[SIDE_BASE] && !entries[SIDE_DIFF])
        entries[SIDE_DIFF] = find_context(walk, SIDE_DIFF, entries[SIDE_BASE]->context);
    return entries[SIDE_BASE] || entries[SIDE_DIFF];
}

static void add_notices(struct pack *const packs[SIDE_COUNT], struct comparison_writer *out)
{
    const char *message;
    if (pack_ending(packs[SIDE_BASE], NULL) == ENDING_UNREADABLE &&
        pack_ending(packs[SIDE_DIFF], &message) == ENDING_UNREADABLE) {
        g_autofree char *text = g_strdup_printf("neither engine can read it: %s", message);
        comparison_writer_add_notice(out, NOTICE_FAILURE, text);
        return;
    }
    FOR_EACH_SIDE (side) {
        if (pack_ending(packs[side], &message) == ENDING_COMPLETE)
            continue;
        g_autofree char *text = g_strdup_printf("the %s engine died: %s", side_name(side), message);
        comparison_writer_add_notice(out, NOTICE_FAILURE, text);
    }
}

bool compare_packs(struct pack *const packs[SIDE_COUNT], const struct compare_settings *settings,
                   struct comparison_writer *out, GError **error)
{
    add_notices(packs, out);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(struct entry_pair));
    g_autoptr(GAsyncQueue) comparers = g_async_queue_new_full((GDestroyNotify)comparer_free);
    struct walk walk = {
        .packs = packs, .settings = settings, .pairs = pairs, .comparers = comparers, .out = out};
    for (struct entry_pair pair; next_pair(&walk, pair.entries);)
        g_array_append_val(pairs, pair);
    /* A filter is for one thread, and leaves little to do. */
    struct read_ahead job = {compare_batch, take_batch, free_batch, &walk,
                             settings->methods ? 1 : MAX(settings->threads, 1)};
    bool going = read_ahead_run(&job, (pairs->len + BATCH_CONTEXTS - 1) / BATCH_CONTEXTS, error);
    report_unnamed(&walk.unnamed, out);
    FOR_EACH_SIDE (side)
        g_clear_pointer(&walk.by_context[side], g_hash_table_unref);
    return going;
}

bool compare_for_job(const json_t *job, const struct workspace *workspace,
                     struct pack *const packs[SIDE_COUNT], struct comparison_writer *out,
                     GError **error)
{
    struct compare_settings settings = {.mask_addresses =
                                            json_is_true(json_object_get(job, "mask_addresses")),
                                        .cancel = workspace->cancel,
                                        .threads = workspace->lent.threads};
    bool done = job_spec_read_methods(job, &settings.methods, error) &&
                compare_packs(packs, &settings, out, error);
    method_filter_free(settings.methods);
    return done;
}

bool compare_open_packs(const json_t *job, const struct workspace *workspace,
                        struct pack *packs[SIDE_COUNT], GError **error)
{
    struct digest digests[SIDE_COUNT];
    if (!job_spec_packs(job, digests, error))
        return false;
    FOR_EACH_SIDE (side) {
        g_autoptr(GBytes) bytes = workspace_fetch(workspace, &digests[side], error);
        packs[side] = bytes ? pack_open(bytes, error) : NULL;
        if (!packs[side])
            return false;
    }
    return true;
}

bool compare_job(const json_t *job, const struct workspace *workspace, json_t *result,
                 struct blame *blame G_GNUC_UNUSED, GError **error)
{
    struct pack *packs[SIDE_COUNT] = {0};
    struct comparison_writer *writer = comparison_writer_new();
    bool done = job_check_version(job, ANALYSIS_VERSION, error) &&
                compare_open_packs(job, workspace, packs, error) &&
                compare_for_job(job, workspace, packs, writer, error);
    g_autoptr(GBytes) bytes = done ? comparison_writer_bytes(writer) : NULL;
    comparison_writer_free(writer);
    FOR_EACH_SIDE (side)
        pack_free(packs[side]);
    json_object_set_new(result, "reusable", json_true());
    return done && workspace_publish(workspace, bytes, result, "comparison", error);
}
