/* The jobs that run one side's engine over one shard: with listings, or for its failures alone. */
#include "protocol/plan/job_spec.h"
#include "worker/jobs/job.h"
#include "worker/jobs/pack_sink.h"

static bool run_engine(const struct engine_job *order, GError **error)
{
    const struct engine *engine = order->toolchain->engine;
    if (!engine->compile)
        return error_input(error, "%s cannot compile one side alone", engine->name);
    return order->input->is_absent || engine->compile(order, error);
}

static bool compile(const json_t *job, const struct workspace *workspace, bool wants_listings,
                    struct pack_sink *pack, GError **error)
{
    struct toolchain toolchain = {0};
    struct shard_input input = {0};
    struct engine_job order = {&workspace->lent, &toolchain, &input, wants_listings, &pack->sink};
    bool done = toolchain_from_json(&toolchain, json_object_get(job, "toolchain"), error) &&
                job_check_version(job, job_spec_compile_version(toolchain.engine), error) &&
                shard_input_from_json(&input, json_object_get(job, "input"), error) &&
                workspace->lent.add_tools(&workspace->lent, &toolchain, WORKSPACE_TOOLS, error) &&
                workspace_add_input(workspace, &input, error) && run_engine(&order, error);
    shard_input_fini(&input);
    toolchain_fini(&toolchain);
    return done;
}

static bool make_pack(const json_t *job, const struct workspace *workspace, bool wants_listings,
                      json_t *result, struct blame *blame, GError **error)
{
    struct pack_sink pack;
    pack_sink_init(&pack, blame);
    bool done = compile(job, workspace, wants_listings, &pack, error) &&
                pack_sink_publish(&pack, workspace, result, "pack", error);
    json_object_set_new(result, "reusable", json_boolean(pack_writer_is_reusable(pack.writer)));
    json_object_set_new(result, "contexts", json_integer(pack_writer_count(pack.writer)));
    pack_sink_fini(&pack);
    return done;
}

bool compile_job(const json_t *job, const struct workspace *workspace, json_t *result,
                 struct blame *blame, GError **error)
{
    return make_pack(job, workspace, true, result, blame, error);
}

bool replay_job(const json_t *job, const struct workspace *workspace, json_t *result,
                struct blame *blame, GError **error)
{
    return make_pack(job, workspace, false, result, blame, error);
}
