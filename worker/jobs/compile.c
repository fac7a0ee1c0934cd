#include "worker/jobs/compile.h"

#include "worker/sandbox/launcher.h"

static compile_engine_fn *const engines[ENGINE_COUNT] = {
    [ENGINE_CROSSGEN2] = compile_with_crossgen2,
    [ENGINE_SUPERPMI] = compile_with_superpmi,
};

bool compile_add_input(const struct workspace *workspace, const struct shard_input *input,
                       GError **error)
{
    g_autofree char *path = g_build_filename(COMPILE_INPUT_FOLDER, input->name, NULL);
    return launcher_add_file(workspace, &input->content, path, error) &&
           (!digest_is_set(&input->references) ||
            launcher_add_tree(workspace, &input->references, COMPILE_REFERENCE_FOLDER, error));
}

static json_t *publish(const struct workspace *workspace, struct pack_writer *pack, GError **error)
{
    g_autoptr(GBytes) bytes = pack_writer_finish(pack);
    struct digest digest;
    if (!job_publish(workspace, bytes, &digest, error))
        return NULL;
    return json_pack("{ss sb sI}", "pack", digest.hex, "reusable", pack_writer_is_reusable(pack),
                     "contexts", (json_int_t)pack_writer_count(pack));
}

json_t *compile_job(const json_t *job, const struct workspace *workspace, GError **error)
{
    struct toolchain toolchain = {0};
    struct shard_input input = {0};
    struct pack_writer *pack = pack_writer_new();
    json_t *result = NULL;
    if (job_check_version(job, COMPILE_VERSION, error) &&
        toolchain_from_json(&toolchain, json_object_get(job, "toolchain"), error) &&
        shard_input_from_json(&input, json_object_get(job, "input"), error) &&
        launcher_add_tree(workspace, &toolchain.tools, TOOLCHAIN_FOLDER, error) &&
        compile_add_input(workspace, &input, error) &&
        engines[toolchain.engine](workspace, &toolchain, &input, pack, error))
        result = publish(workspace, pack, error);
    pack_writer_free(pack);
    shard_input_fini(&input);
    toolchain_fini(&toolchain);
    return result;
}
