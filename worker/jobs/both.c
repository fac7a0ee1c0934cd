/* The job in which an engine compiles both sides, whose listings are then compared. */
#include "worker/jobs/both.h"

#include "protocol/plan/job_spec.h"
#include "worker/jobs/align.h"
#include "worker/jobs/compare.h"
#include "worker/jobs/job.h"
#include "worker/jobs/pack_sink.h"

struct both {
    struct engine_pair pair; /* first, so that a pointer to it can be cast to the struct */
    struct toolchain toolchains[SIDE_COUNT];
    struct shard_input inputs[SIDE_COUNT];
    struct pack_sink sinks[SIDE_COUNT];
    GBytes *files[SIDE_COUNT];
    struct pack *packs[SIDE_COUNT];
    struct comparison_writer *comparison;
};

static void add_notice(struct engine_pair *pair, enum notice_kind kind, const char *text)
{
    comparison_writer_add_run_notice(((struct both *)pair)->comparison, kind, text);
}

static bool compile(struct both *both, const json_t *job, GError **error)
{
    if (!job_spec_read_sides(job, both->toolchains, both->inputs, error))
        return false;
    const struct engine *engine = both->toolchains[SIDE_DIFF].engine;
    if (!engine->compile_both || engine != both->toolchains[SIDE_BASE].engine)
        return error_input(error, "%s cannot compile both of these sides", engine->name);
    return job_check_version(job, job_spec_both_version(engine), error) &&
           engine->compile_both(&both->pair, error);
}

/* Takes `file`, which is NULL if *error is set. */
static bool set_pack(struct both *both, enum side side, GBytes *file, GError **error)
{
    pack_free(both->packs[side]);
    g_bytes_unref(both->files[side]);
    both->files[side] = file;
    both->packs[side] = file ? pack_open(file, error) : NULL;
    return both->packs[side] != NULL;
}

static bool finish_packs(struct both *both, json_t *result, GError **error)
{
    bool is_reusable = both->pair.is_repeatable;
    unsigned contexts = 0;
    FOR_EACH_SIDE (side) {
        struct pack_writer *writer = both->sinks[side].writer;
        is_reusable &= pack_writer_is_reusable(writer);
        contexts += pack_writer_count(writer);
        if (!set_pack(both, side, pack_writer_finish(writer), error))
            return false;
    }
    json_object_set_new(result, "reusable", json_boolean(is_reusable));
    json_object_set_new(result, "contexts", json_integer(contexts));
    return both->pair.renaming == RENAMING_NONE ||
           set_pack(both, SIDE_DIFF, align_packs(both->packs, both->pair.renaming, error), error);
}

static bool publish(const struct both *both, const struct workspace *workspace, json_t *result,
                    GError **error)
{
    FOR_EACH_SIDE (side)
        if (!workspace_publish(workspace, both->files[side], result, side_name(side), error))
            return false;
    return true;
}

GBytes *both_compare(const json_t *job, const struct workspace *workspace, json_t *result,
                     struct blame *blame, struct benchmark_trial *trial, GError **error)
{
    struct both both = {.comparison = comparison_writer_new()};
    both.pair = (struct engine_pair){.workspace = &workspace->lent,
                                     .toolchains = both.toolchains,
                                     .inputs = both.inputs,
                                     .add_notice = add_notice};
    FOR_EACH_SIDE (side) {
        pack_sink_init(&both.sinks[side], blame);
        both.pair.sinks[side] = &both.sinks[side].sink;
    }
    bool done = compile(&both, job, error) && finish_packs(&both, result, error) &&
                compare_for_job(job, workspace, both.packs, both.comparison, error) &&
                publish(&both, workspace, result, error);
    FOR_EACH_SIDE (side) {
        pack_free(both.packs[side]);
        g_bytes_unref(both.files[side]);
        pack_sink_fini(&both.sinks[side]);
        toolchain_fini(&both.toolchains[side]);
        shard_input_fini(&both.inputs[side]);
    }
    GBytes *comparison = done ? comparison_writer_bytes(both.comparison) : NULL;
    comparison_writer_free(both.comparison);
    *trial = both.pair.trial;
    return comparison;
}

bool both_job(const json_t *job, const struct workspace *workspace, json_t *result,
              struct blame *blame, GError **error)
{
    struct benchmark_trial unused;
    g_autoptr(GBytes) comparison = both_compare(job, workspace, result, blame, &unused, error);
    g_free(unused.failure);
    return comparison && workspace_publish(workspace, comparison, result, "comparison", error);
}
