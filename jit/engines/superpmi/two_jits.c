#include "base/files.h"
#include "jit/analysis/compare.h"
#include "jit/engines/superpmi/details.h"
#include "worker/jobs/binary.h"
#include "jit/engines/superpmi/one_jit.h"

#define BASE_JIT_COPY "in/base-jit.so"

/* The two-JIT pass settles the diff side's slots, only to track its progress. */
struct verdicts {
    struct slice *slice;
    struct superpmi_call call;
    struct row *rows; /* for each slot */
    struct replayed *const *batch;
    unsigned batch_count;
};

static bool take_verdict(struct row *row, void *data, GError **error G_GNUC_UNUSED)
{
    const struct verdicts *verdicts = data;
    guint64 number;
    if (row->status == STATUS_DAMAGED ||
        !g_ascii_string_to_unsigned(row->context, 10, 1, verdicts->batch_count, &number, NULL))
        return true;
    struct slot *slot = (struct slot *)verdicts->batch[number - 1];
    struct row *kept = &verdicts->rows[slot - slice_slot(verdicts->slice, 0)];
    slot->replayed.outcome = OUTCOME_COMPILED;
    row_fini(kept);
    *kept = *row;
    *row = (struct row){0};
    return true;
}

static bool compare_batch(struct replayed *const *contexts, unsigned count, void *data,
                          struct attempt *attempt, GError **error)
{
    struct verdicts *verdicts = data;
    verdicts->batch = contexts;
    verdicts->batch_count = count;
    struct slice_run run;
    bool done = slice_run(verdicts->slice, verdicts->call, contexts, count, &run, attempt, error);
    if (done && !attempt->died &&
        !(done = details_read(text_of_bytes(run.details), 2, take_verdict, verdicts, error)))
        g_prefix_error(error, "superpmi's -details file: ");
    slice_run_fini(&run);
    if (count == 1 && contexts[0]->outcome == OUTCOME_ABSENT) {
        contexts[0]->outcome = OUTCOME_DAMAGED;
        contexts[0]->note = g_strdup("superpmi's -details file has no whole row for it");
    }
    return done;
}

/* Equal JITs are links to one file in the cache. It would be loaded once, so that both sides had
 * the same options and never differed. */
static bool copy_base_jit(const struct joint *joint, GError **error)
{
    const struct workspace *workspace = joint->slices[SIDE_BASE].workspace;
    g_autofree char *path = g_build_filename(workspace->folder, joint_tools(SIDE_BASE),
                                             joint->toolchains[SIDE_BASE].jit, NULL);
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    return file && launcher_add_text(workspace, content, BASE_JIT_COPY, error);
}

static bool ask_superpmi(struct joint *joint, struct row *rows, GError **error)
{
    const struct toolchain *base = &joint->toolchains[SIDE_BASE];
    const struct toolchain *diff = &joint->toolchains[SIDE_DIFF];
    g_autofree char *program = g_build_filename(joint_tools(SIDE_DIFF), diff->program, NULL);
    g_autofree char *diff_jit = g_build_filename(joint_tools(SIDE_DIFF), diff->jit, NULL);
    struct slice *slice = &joint->slices[SIDE_DIFF];
    struct verdicts verdicts = {
        .slice = slice,
        .rows = rows,
        .call = {.program = program,
                 .target = diff->target,
                 .jits = {{BASE_JIT_COPY, base->options, base->forced_options},
                          {diff_jit, diff->options, diff->forced_options}},
                 .arguments = diff->arguments},
    };
    g_autofree struct replayed **contexts = slice_contexts(slice);
    if (!copy_base_jit(joint, error) ||
        !isolation_settle(contexts, slice->slots->len, compare_batch, &verdicts, error))
        return false;

    for (unsigned i = 0; i < slice->slots->len; i++) {
        if (contexts[i]->outcome != OUTCOME_COMPILED)
            FOR_EACH_SIDE (side)
                joint_fill_side(&rows[i], side, contexts[i]);
        row_set_status(&rows[i], rows[i].status);
        g_free(rows[i].context);
        rows[i].context = g_strdup_printf("%u", slice_slot(slice, i)->number);
        replayed_fini(contexts[i]);
    }
    return true;
}

/* Each JIT alone lists what changed, and shows which of them failed and why. */
static bool list_side(struct joint *joint, enum side side, const struct row *rows, GError **error)
{
    struct slice *slice = &joint->slices[side];
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    for (unsigned i = 0; i < slice->slots->len; i++)
        if (rows[i].status == STATUS_CHANGED ||
            (rows[i].status == STATUS_FAILED && rows[i].sides[side].outcome != OUTCOME_UNREACHED))
            g_ptr_array_add(wanted, &slice_slot(slice, i)->replayed);
    return one_jit_settle(slice, &joint->toolchains[side], joint_tools(side), true,
                          (struct replayed **)wanted->pdata, wanted->len, error);
}

static void explain_failure(struct row *row, const struct replayed *const alone[SIDE_COUNT])
{
    if (!outcome_is_failure(alone[SIDE_BASE]->outcome) &&
        !outcome_is_failure(alone[SIDE_DIFF]->outcome))
        return;
    FOR_EACH_SIDE (side)
        if (outcome_is_failure(row->sides[side].outcome))
            joint_fill_side(row, side, alone[side]);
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

static bool compare(struct joint *joint, GError **error)
{
    unsigned count = joint->slices[SIDE_DIFF].slots->len;
    g_autofree struct row *rows = g_new0(struct row, count);
    bool done = ask_superpmi(joint, rows, error) && list_side(joint, SIDE_BASE, rows, error) &&
                list_side(joint, SIDE_DIFF, rows, error);
    struct comparer *comparer = comparer_new(joint->mask_addresses);
    for (unsigned i = 0; i < count; i++) {
        const struct replayed *alone[SIDE_COUNT] = {
            &slice_slot(&joint->slices[SIDE_BASE], i)->replayed,
            &slice_slot(&joint->slices[SIDE_DIFF], i)->replayed,
        };
        if (done && rows[i].status == STATUS_FAILED)
            explain_failure(&rows[i], alone);
        if (done && rows[i].status == STATUS_CHANGED)
            explain_change(comparer, &rows[i], alone);
        if (done)
            comparison_writer_add_row(joint->comparison, &rows[i]);
        row_fini(&rows[i]);
    }
    comparer_free(comparer);
    return done;
}

json_t *joint_binary_job(const json_t *job, const struct workspace *workspace, GError **error)
{
    return joint_run(job, workspace, compare, error);
}
