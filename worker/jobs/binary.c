#include "worker/jobs/binary.h"

#include "worker/jobs/compile.h"
#include "jit/engines/superpmi/one_jit.h"

const char *joint_tools(enum side side)
{
    /* An argument names its files in TOOLCHAIN_FOLDER, and it is the diff's that -a runs with. */
    return side == SIDE_DIFF ? TOOLCHAIN_FOLDER : "in/base-tools";
}

void joint_fill_side(struct row *row, enum side side, const struct replayed *replayed)
{
    row->sides[side].outcome = replayed->outcome;
    g_free(row->sides[side].note);
    row->sides[side].note = g_strdup(replayed->note);
    if (!row->method)
        row->method = g_strdup(replayed->method);
}

static bool open_joint(struct joint *joint, const json_t *job, const struct workspace *workspace,
                       GError **error)
{
    struct shard_input input;
    bool ready = shard_input_from_json(&input, json_object_get(job, "input"), error) &&
                 compile_add_input(workspace, &input, error);
    FOR_EACH_SIDE (side) {
        struct toolchain *toolchain = &joint->toolchains[side];
        const json_t *json = json_array_get(json_object_get(job, "toolchains"), side);
        ready = ready && toolchain_from_json(toolchain, json, error) &&
                launcher_add_tree(workspace, &toolchain->tools, joint_tools(side), error) &&
                slice_open(&joint->slices[side], workspace, &input, error);
    }
    shard_input_fini(&input);
    return ready;
}

static bool publish_pack(const struct slice *slice, struct digest *digest, GError **error)
{
    struct pack_writer *pack = pack_writer_new();
    slice_add_to_pack(slice, pack);
    g_autoptr(GBytes) bytes = pack_writer_finish(pack);
    pack_writer_free(pack);
    return job_publish(slice->workspace, bytes, digest, error);
}

static json_t *publish(const struct joint *joint, const struct workspace *workspace, GError **error)
{
    struct digest packs[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        const char *crash = slice_unexplained_crash(&joint->slices[side]);
        if (crash)
            comparison_writer_add_notice(joint->comparison, NOTICE_FAILURE, crash);
        if (!publish_pack(&joint->slices[side], &packs[side], error))
            return NULL;
    }
    g_autoptr(GBytes) bytes = comparison_writer_bytes(joint->comparison);
    struct digest comparison;
    if (!job_publish(workspace, bytes, &comparison, error))
        return NULL;
    return json_pack("{so ss}", "packs", job_spec_packs_to_json(packs), "comparison",
                     comparison.hex);
}

json_t *joint_run(const json_t *job, const struct workspace *workspace, joint_fn work,
                  GError **error)
{
    struct joint joint = {
        .mask_addresses = json_is_true(json_object_get(job, "mask_addresses")),
        .comparison = comparison_writer_new(),
    };
    json_t *result = open_joint(&joint, job, workspace, error) && work(&joint, error)
                         ? publish(&joint, workspace, error)
                         : NULL;
    comparison_writer_free(joint.comparison);
    FOR_EACH_SIDE (side) {
        slice_fini(&joint.slices[side]);
        toolchain_fini(&joint.toolchains[side]);
    }
    return result;
}

static bool replay(struct joint *joint, GError **error)
{
    struct slice *slice = &joint->slices[SIDE_DIFF];
    g_autofree struct replayed **contexts = slice_contexts(slice);
    if (!one_jit_settle(slice, &joint->toolchains[SIDE_DIFF], joint_tools(SIDE_DIFF), false,
                        contexts, slice->slots->len, error))
        return false;
    for (unsigned i = 0; i < slice->slots->len; i++) {
        struct row row = {.context = g_strdup_printf("%u", slice_slot(slice, i)->number)};
        FOR_EACH_SIDE (side)
            joint_fill_side(&row, side, contexts[i]);
        row_set_status(&row, STATUS_SAME);
        comparison_writer_add_row(joint->comparison, &row);
        row_fini(&row);
    }
    return true;
}

json_t *joint_replay_job(const json_t *job, const struct workspace *workspace, GError **error)
{
    return joint_run(job, workspace, replay, error);
}
