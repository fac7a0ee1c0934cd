/* superpmi's own comparison of two JITs. Each JIT alone then lists what differs. */
#include "base/files.h"
#include "jit/analysis/compare.h"
#include "jit/engines/superpmi/details.h"
#include "jit/engines/superpmi/engine.h"
#include "jit/engines/superpmi/one_jit.h"
#include "jit/engines/superpmi/printed_verdicts.h"

#define BASE_JIT_COPY "in/base-jit.so"

struct two_jits {
    const struct engine_comparison *order;
    struct slice slices[SIDE_COUNT]; /* the same contexts; what is settled goes to the sinks */
};

static const char *tools_of(enum side side)
{
    /* -a runs with the diff side's arguments, which expect their files in WORKSPACE_TOOLS. */
    return side == SIDE_DIFF ? WORKSPACE_TOOLS : "in/base-tools";
}

/* superpmi's verdicts go into `rows`. The slice's slots only record which contexts have one. */
struct verdicts {
    struct slice *slice;
    struct superpmi_call call;
    struct row *rows; /* for each slot */
    struct replayed *const *batch;
    unsigned batch_count;
};

/* The row of a context of the batch, which counts as having a verdict from now on. */
static struct row *settle_row(const struct verdicts *verdicts, unsigned index)
{
    struct slot *slot = (struct slot *)verdicts->batch[index];
    struct row *row = &verdicts->rows[slot - slice_slot(verdicts->slice, 0)];
    slot->replayed.outcome = OUTCOME_COMPILED;
    row_fini(row);
    return row;
}

static bool take_verdict(struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    const struct verdicts *verdicts = data;
    unsigned number = details_row_number(row, verdicts->batch_count);
    if (row->status == STATUS_DAMAGED || number == 0)
        return true;
    *settle_row(verdicts, number - 1) = *row;
    *row = (struct row){0};
    return true;
}

static bool take_printed_verdicts(const struct verdicts *verdicts,
                                  const struct transcript *transcript, GError **error)
{
    g_autofree enum printed_verdict *printed = printed_verdicts_read(transcript, error);
    for (unsigned i = 0; printed && i < transcript->count; i++) {
        struct row *row = settle_row(verdicts, i);
        bool compared = printed[i] != PRINTED_NOT_COMPARED;
        FOR_EACH_SIDE (side) {
            row->sides[side].outcome = compared ? OUTCOME_COMPILED : OUTCOME_ERROR;
            row->sides[side].note = compared ? NULL : g_strdup("superpmi did not compare it");
        }
        row_set_status(row, printed[i] == PRINTED_DIFFERS ? STATUS_CHANGED : STATUS_SAME);
    }
    return printed != NULL;
}

static bool take_verdicts(struct verdicts *verdicts, const struct slice_run *run, GError **error)
{
    if (verdicts->slice->lacks_details)
        return take_printed_verdicts(verdicts, &run->transcript, error);
    if (details_read(text_of_bytes(run->details), 2, take_verdict, verdicts, error))
        return true;
    g_prefix_error(error, "superpmi's -details file: ");
    return false;
}

static bool compare_batch(struct replayed *const *contexts, unsigned count, void *data,
                          struct attempt *attempt, GError **error)
{
    struct verdicts *verdicts = data;
    verdicts->batch = contexts;
    verdicts->batch_count = count;
    struct slice_run run;
    bool done = slice_run(verdicts->slice, verdicts->call, contexts, count, &run, attempt, error) &&
                (attempt->died || take_verdicts(verdicts, &run, error));
    slice_run_fini(&run);
    if (count == 1 && contexts[0]->outcome == OUTCOME_ABSENT) {
        contexts[0]->outcome = OUTCOME_DAMAGED;
        contexts[0]->note = g_strdup("superpmi's -details file has no whole row for it");
    }
    return done;
}

/* Two equal JITs are links to one file in the worker's cache. superpmi would load that file once,
 * and both sides would then share their options and never differ. */
static bool copy_base_jit(const struct two_jits *pair, GError **error)
{
    const struct engine_workspace *workspace = pair->slices[SIDE_BASE].workspace;
    g_autofree char *path = g_build_filename(workspace->folder, tools_of(SIDE_BASE),
                                             pair->order->toolchains[SIDE_BASE].jit, NULL);
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    return file && workspace_add_text(workspace, content, BASE_JIT_COPY, error);
}

static bool ask_superpmi(struct two_jits *pair, struct row *rows, GError **error)
{
    const struct toolchain *base = &pair->order->toolchains[SIDE_BASE];
    const struct toolchain *diff = &pair->order->toolchains[SIDE_DIFF];
    g_autofree char *program = g_build_filename(tools_of(SIDE_DIFF), diff->program, NULL);
    g_autofree char *diff_jit = g_build_filename(tools_of(SIDE_DIFF), diff->jit, NULL);
    struct slice *slice = &pair->slices[SIDE_DIFF];
    struct verdicts verdicts = {
        .slice = slice,
        .rows = rows,
        .call = {.program = program,
                 .target = diff->target,
                 .jits = {{BASE_JIT_COPY, base->options, base->forced_options},
                          {diff_jit, diff->options, diff->forced_options}},
                 .arguments = diff->arguments,
                 .printed = LAUNCH_EXTRA_OUTPUT},
    };
    g_autofree struct replayed **contexts = slice_contexts(slice);
    if (!copy_base_jit(pair, error) ||
        !isolation_settle(contexts, slice->slots->len, compare_batch, &verdicts, error))
        return false;

    for (unsigned i = 0; i < slice->slots->len; i++) {
        if (contexts[i]->outcome != OUTCOME_COMPILED)
            FOR_EACH_SIDE (side)
                replayed_fill_side(&rows[i], side, contexts[i]);
        row_set_status(&rows[i], rows[i].status);
        g_free(rows[i].context);
        rows[i].context = g_strdup_printf("%u", slice_slot(slice, i)->number);
        replayed_fini(contexts[i]);
    }
    return true;
}

static bool lacks_details(const struct two_jits *pair)
{
    return pair->slices[SIDE_DIFF].lacks_details;
}

/* Each JIT alone lists what changed, and shows which of them failed and why. Without -details it
 * lists the rest too, for their names and sizes. */
static bool list_side(struct two_jits *pair, enum side side, const struct row *rows, GError **error)
{
    struct slice *slice = &pair->slices[side];
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    for (unsigned i = 0; i < slice->slots->len; i++)
        if (rows[i].status == STATUS_CHANGED ||
            (rows[i].status == STATUS_SAME && lacks_details(pair)) ||
            (rows[i].status == STATUS_FAILED && rows[i].sides[side].outcome != OUTCOME_UNREACHED))
            g_ptr_array_add(wanted, &slice_slot(slice, i)->replayed);
    return one_jit_settle(slice, &pair->order->toolchains[side], tools_of(side), true,
                          (struct replayed **)wanted->pdata, wanted->len, error);
}

/* -a does not say which JIT crashed, or why one failed. Each JIT alone does, if it fails again. */
static void explain_failure(struct row *row, const struct replayed *const alone[SIDE_COUNT])
{
    if (!outcome_is_failure(alone[SIDE_BASE]->outcome) &&
        !outcome_is_failure(alone[SIDE_DIFF]->outcome))
        return;
    FOR_EACH_SIDE (side)
        if (outcome_is_failure(row->sides[side].outcome))
            replayed_fill_side(row, side, alone[side]);
}

/* Adds the figures and the pattern that only listings give. The verdict stays superpmi's. */
static void explain_change(struct comparer *comparer, struct row *row,
                           const struct replayed *const alone[SIDE_COUNT])
{
    struct text listings[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        if (!alone[side]->printed)
            return;
        listings[side] = (struct text){alone[side]->printed->str, alone[side]->printed->len};
    }
    struct row listed = {.context = g_strdup(row->context)};
    FOR_EACH_SIDE (side) {
        listed.sides[side].outcome = OUTCOME_COMPILED;
        metrics_set_all(&listed.sides[side].metrics, &row->sides[side].metrics);
    }
    comparer_fill_row(comparer, &listed, listings);
    if (status_is_compared(listed.status)) {
        listed.status = STATUS_CHANGED;
        listed.minopts = row->minopts;
        row_fini(row);
        row_copy(row, &listed);
    }
    row_fini(&listed);
}

/* Without -details, the verdict is all that superpmi gave. The rest comes from each JIT alone. */
static void fill_from_listings(struct comparer *comparer, struct row *row,
                               const struct replayed *const alone[SIDE_COUNT])
{
    enum status verdict = row->status;
    struct text listings[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        const GString *printed = alone[side]->printed;
        listings[side] = printed ? (struct text){printed->str, printed->len} : text_of("");
        replayed_fill_side(row, side, alone[side]);
    }
    comparer_fill_row(comparer, row, listings);
    if (status_is_compared(row->status))
        row->status = verdict;
    if (row->status != STATUS_CHANGED) {
        g_clear_pointer(&row->pattern, g_free);
        row->pattern_is_whole = false;
    }
}

/* Whether a JIT alone shows why -a did not compare the context. A miss explains no crash. */
static bool is_explained(const struct row *row, const struct replayed *const alone[SIDE_COUNT])
{
    FOR_EACH_SIDE (side)
        if (outcome_is_failure(alone[side]->outcome) ||
            (alone[side]->outcome == OUTCOME_MISSED && row->sides[side].outcome == OUTCOME_ERROR))
            return true;
    return false;
}

static void complete_row(const struct two_jits *pair, struct comparer *comparer, struct row *row,
                         const struct replayed *const alone[SIDE_COUNT])
{
    if (lacks_details(pair) && (status_is_compared(row->status) || is_explained(row, alone)))
        fill_from_listings(comparer, row, alone);
    else if (row->status == STATUS_FAILED)
        explain_failure(row, alone);
    else if (row->status == STATUS_CHANGED)
        explain_change(comparer, row, alone);
}

/* For a caller that takes no contexts. */
static bool give_verdicts(struct two_jits *pair, GError **error)
{
    unsigned count = pair->slices[SIDE_DIFF].slots->len;
    g_autofree struct row *rows = g_new0(struct row, count);
    bool done = ask_superpmi(pair, rows, error) &&
                (!lacks_details(pair) ||
                 error_input(error, "screening needs a superpmi of .NET 9 or later, for -details"));
    for (unsigned i = 0; i < count; i++) {
        if (done)
            pair->order->on_row(&rows[i], pair->order->data);
        row_fini(&rows[i]);
    }
    return done;
}

static bool compare(struct two_jits *pair, GError **error)
{
    unsigned count = pair->slices[SIDE_DIFF].slots->len;
    g_autofree struct row *rows = g_new0(struct row, count);
    bool done = ask_superpmi(pair, rows, error) && list_side(pair, SIDE_BASE, rows, error) &&
                list_side(pair, SIDE_DIFF, rows, error);
    struct comparer *comparer = comparer_new(pair->order->mask_addresses);
    for (unsigned i = 0; i < count; i++) {
        const struct replayed *alone[SIDE_COUNT] = {
            &slice_slot(&pair->slices[SIDE_BASE], i)->replayed,
            &slice_slot(&pair->slices[SIDE_DIFF], i)->replayed,
        };
        if (done) {
            complete_row(pair, comparer, &rows[i], alone);
            pair->order->on_row(&rows[i], pair->order->data);
        }
        row_fini(&rows[i]);
    }
    comparer_free(comparer);
    return done;
}

bool superpmi_compare(const struct engine_comparison *comparison, GError **error)
{
    const struct engine_workspace *workspace = comparison->workspace;
    struct two_jits pair = {.order = comparison};
    bool done = true;
    FOR_EACH_SIDE (side)
        done =
            done &&
            workspace->add_tools(workspace, &comparison->toolchains[side], tools_of(side), error) &&
            slice_open(&pair.slices[side], workspace, comparison->input, error);
    done = done && (comparison->sinks[SIDE_DIFF]->add ? compare(&pair, error)
                                                      : give_verdicts(&pair, error));
    FOR_EACH_SIDE (side) {
        if (done)
            slice_report(&pair.slices[side], comparison->sinks[side]);
        slice_fini(&pair.slices[side]);
    }
    return done;
}
