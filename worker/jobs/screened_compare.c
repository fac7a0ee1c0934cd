/* The last job of a screened shard. It compares what the sides compiled, gives the other contexts
 * their rows, and says whether the screen hid anything. */
#include "jit/analysis/compare.h"
#include "protocol/plan/job_spec.h"
#include "protocol/results/screening.h"
#include "worker/jobs/compare.h"
#include "worker/jobs/job.h"
#include "worker/jobs/shortlist.h"

/* Some contexts, for a notice. */
struct mention {
    unsigned count;
    const char *first;
};

struct merge {
    struct comparison_writer *out;
    struct mention hidden;
    struct mention failed_in_screen;
    bool has_other_size[SIDE_COUNT];
};

static void mention(struct mention *mention, const struct row *verdict)
{
    if (mention->count++ == 0)
        mention->first = verdict->context;
}

static void add_mention(struct comparison_writer *out, enum notice_kind kind, const char *what,
                        struct mention mention)
{
    if (mention.count == 0)
        return;
    g_autofree char *others = g_strdup_printf(" and %u more", mention.count - 1);
    g_autofree char *text = g_strdup_printf("%s in context %s%s.", what, mention.first,
                                            mention.count > 1 ? others : "");
    comparison_writer_add_notice(out, kind, text);
}

/* Release and Checked builds of one source make the same code. */
static void check_sizes(struct merge *merge, const struct row *verdict, const struct row *row)
{
    FOR_EACH_SIDE (side) {
        const struct figure *screened = metrics_find(&verdict->sides[side].metrics, METRIC_BYTES);
        const struct figure *listed = metrics_find(&row->sides[side].metrics, METRIC_BYTES);
        merge->has_other_size[side] |= screened && listed && screened->value != listed->value;
    }
}

static bool sides_differ(const struct row *row)
{
    return row->status == STATUS_CHANGED || row->status == STATUS_GC_ONLY ||
           row->sides[SIDE_BASE].outcome != row->sides[SIDE_DIFF].outcome;
}

static void add_listed(struct merge *merge, const struct row *verdict, const struct row *row)
{
    if (verdict->status == STATUS_SAME && row->status != STATUS_DAMAGED && sides_differ(row))
        mention(&merge->hidden, verdict);
    if (verdict->status == STATUS_FAILED && row->status != STATUS_FAILED)
        mention(&merge->failed_in_screen, verdict);
    comparison_writer_add_row(merge->out, row);
}

/* `listed` is NULL unless a side has the context all the same. */
static void add_screened_out(struct merge *merge, const struct row *verdict,
                             const struct row *listed)
{
    bool has_base = listed && listed->sides[SIDE_BASE].outcome == OUTCOME_COMPILED;
    struct row row = has_base ? *listed : *verdict;
    row.status = STATUS_SAME;
    row.sides[SIDE_DIFF] = row.sides[SIDE_BASE];
    row.sides[SIDE_DIFF].note =
        (char *)(has_base ? SCREENING_NOTE_BASE_FIGURES : SCREENING_NOTE_SIZE_ONLY);
    comparison_writer_add_row(merge->out, &row);
}

/* A context that an engine never came to is in neither pack. */
static void add_unreached(struct merge *merge, const struct row *verdict)
{
    struct row row = {.context = verdict->context, .minopts = verdict->minopts};
    FOR_EACH_SIDE (side)
        row.sides[side].outcome = OUTCOME_UNREACHED;
    row_set_status(&row, STATUS_SAME);
    comparison_writer_add_row(merge->out, &row);
}

static void add_rows(struct merge *merge, const struct shortlist *list, const GArray *compared)
{
    g_autoptr(GHashTable) by_context = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < compared->len; i++) {
        struct row *row = &g_array_index(compared, struct row, i);
        g_hash_table_insert(by_context, row->context, row);
    }
    for (unsigned i = 0; i < list->rows->len; i++) {
        const struct row *verdict = &g_array_index(list->rows, struct row, i);
        const struct row *row = g_hash_table_lookup(by_context, verdict->context);
        if (row)
            check_sizes(merge, verdict, row);
        if (!list->is_listed[i])
            add_screened_out(merge, verdict, row);
        else if (row)
            add_listed(merge, verdict, row);
        else
            add_unreached(merge, verdict);
    }
}

static void add_findings(const struct merge *merge)
{
    add_mention(merge->out, NOTICE_FAILURE, SCREENING_HID, merge->hidden);
    add_mention(merge->out, NOTICE_WARNING, "a screening JIT failed, and the sides did not,",
                merge->failed_in_screen);
    FOR_EACH_SIDE (side) {
        g_autofree char *text = g_strdup_printf(
            "The %s JIT and its screening JIT make code of different sizes for some contexts. If "
            "they were built from different sources, the screen may hide differences.",
            side_name(side));
        if (merge->has_other_size[side])
            comparison_writer_add_run_notice(merge->out, NOTICE_WARNING, text);
    }
}

static void copy_notices(const json_t *notices, struct comparison_writer *out)
{
    for (size_t i = 0; i < json_array_size(notices); i++) {
        const json_t *notice = json_array_get(notices, i);
        enum notice_kind kind;
        const char *text;
        if (!notice_from_json(notice, &kind, &text))
            continue;
        if (comparison_notice_is_of_run(notice))
            comparison_writer_add_run_notice(out, kind, text);
        else
            comparison_writer_add_notice(out, kind, text);
    }
}

/* As an unscreened shard is compared. A context that only a cached base has gets its figures. */
static GArray *compare_sides(const json_t *job, const struct workspace *workspace,
                             struct pack *const packs[SIDE_COUNT], struct comparison_writer *out,
                             GError **error)
{
    struct comparison_writer *writer = comparison_writer_new();
    g_autoptr(GBytes) file = compare_for_job(job, workspace, packs, writer, error)
                                 ? comparison_writer_bytes(writer)
                                 : NULL;
    comparison_writer_free(writer);
    struct comparison_head *head = file ? comparison_read_head(text_of_bytes(file), error) : NULL;
    if (!head)
        return NULL;
    copy_notices(head->notices, out);
    comparison_head_free(head);
    return comparison_parse_rows(text_of_bytes(file), ROWS_ALL, error);
}

bool screened_compare_job(const json_t *job, const struct workspace *workspace, json_t *result,
                          struct blame *blame G_GNUC_UNUSED, GError **error)
{
    struct pack *packs[SIDE_COUNT] = {0};
    struct shortlist list = {0};
    struct merge merge = {.out = comparison_writer_new()};
    bool is_read = job_check_version(job, ANALYSIS_VERSION, error) &&
                   compare_open_packs(job, workspace, packs, error) &&
                   shortlist_read(&list, job, workspace, packs[SIDE_BASE], error);
    g_autoptr(GArray) compared =
        is_read ? compare_sides(job, workspace, packs, merge.out, error) : NULL;
    g_autoptr(GBytes) bytes = NULL;
    if (compared) {
        copy_notices(list.notices, merge.out);
        add_rows(&merge, &list, compared);
        add_findings(&merge);
        bytes = comparison_writer_bytes(merge.out);
    }
    comparison_writer_free(merge.out);
    shortlist_fini(&list);
    FOR_EACH_SIDE (side)
        pack_free(packs[side]);
    json_object_set_new(result, "reusable", json_true());
    return bytes && workspace_publish(workspace, bytes, result, "comparison", error);
}
