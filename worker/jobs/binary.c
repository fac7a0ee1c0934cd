/* The job in which an engine compares the two JITs itself, and lists only what differs. */
#include "protocol/plan/job_spec.h"
#include "protocol/results/comparison.h"
#include "worker/jobs/job.h"
#include "worker/jobs/pack_sink.h"

struct binary {
    struct toolchain toolchains[SIDE_COUNT];
    struct shard_input inputs[SIDE_COUNT];
    struct pack_sink packs[SIDE_COUNT];
    struct comparison_writer *comparison;
    struct method_filter *methods;
    struct blame *blame;
};

static void take_row(const struct row *row, void *data)
{
    struct binary *binary = data;
    if (method_filter_keeps_row(binary->methods, row))
        comparison_writer_add_row(binary->comparison, row);
    FOR_EACH_SIDE (side)
        blame_add_outcome(binary->blame, row->context, row->sides[side].outcome,
                          row->sides[side].note);
}

static bool compare(struct binary *binary, const json_t *job, const struct workspace *workspace,
                    GError **error)
{
    if (!job_spec_read_sides(job, binary->toolchains, binary->inputs, error) ||
        !job_spec_read_methods(job, &binary->methods, error))
        return false;
    const struct engine *engine = binary->toolchains[SIDE_DIFF].engine;
    if (!engine->compare ||
        !shard_input_equal(&binary->inputs[SIDE_BASE], &binary->inputs[SIDE_DIFF]))
        return error_input(error, "%s cannot compare these sides itself", engine->name);
    struct engine_comparison order = {
        .workspace = &workspace->lent,
        .toolchains = binary->toolchains,
        .input = &binary->inputs[SIDE_DIFF],
        .mask_addresses = json_is_true(json_object_get(job, "mask_addresses")),
        .sinks = {&binary->packs[SIDE_BASE].sink, &binary->packs[SIDE_DIFF].sink},
        .on_row = take_row,
        .data = binary,
    };
    return workspace_add_input(workspace, order.input, error) && engine->compare(&order, error);
}

static bool publish(struct binary *binary, const struct workspace *workspace, json_t *result,
                    GError **error)
{
    FOR_EACH_SIDE (side) {
        if (binary->packs[side].death)
            comparison_writer_add_notice(binary->comparison, NOTICE_FAILURE,
                                         binary->packs[side].death);
        if (!pack_sink_publish(&binary->packs[side], workspace, result, side_name(side), error))
            return false;
    }
    g_autoptr(GBytes) bytes = comparison_writer_bytes(binary->comparison);
    return workspace_publish(workspace, bytes, result, "comparison", error);
}

bool binary_job(const json_t *job, const struct workspace *workspace, json_t *result,
                struct blame *blame, GError **error)
{
    struct binary binary = {.comparison = comparison_writer_new(), .blame = blame};
    FOR_EACH_SIDE (side)
        pack_sink_init(&binary.packs[side], blame);
    bool done =
        compare(&binary, job, workspace, error) && publish(&binary, workspace, result, error);
    FOR_EACH_SIDE (side) {
        pack_sink_fini(&binary.packs[side]);
        toolchain_fini(&binary.toolchains[side]);
        shard_input_fini(&binary.inputs[side]);
    }
    method_filter_free(binary.methods);
    comparison_writer_free(binary.comparison);
    return done;
}
