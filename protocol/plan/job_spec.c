#include "protocol/plan/job_spec.h"

#include "jit/engines/engines.h"
#include "protocol/blobs/tree.h"

json_t *toolchain_to_json(const struct toolchain *toolchain)
{
    json_t *json =
        json_pack("{ss ss}", "engine", toolchain->engine->name, "target", toolchain->target->name);
    json_object_set_new(json, "tools", json_from_digest(&toolchain->tools));
    json_object_set_new(json, "program", json_from_string(toolchain->program));
    json_object_set_new(json, "jit", json_from_string(toolchain->jit));
    json_object_set_new(json, "options", json_from_strv(toolchain->options));
    json_object_set_new(json, "forced_options", json_from_strv(toolchain->forced_options));
    json_object_set_new(json, "arguments", json_from_strv(toolchain->arguments));
    if (toolchain->instruction_set)
        json_object_set_new(json, "instruction_set", json_from_string(toolchain->instruction_set));
    return json;
}

bool toolchain_from_json(struct toolchain *toolchain, const json_t *json, GError **error)
{
    *toolchain = (struct toolchain){
        .program = json_copy_string(json, "program"),
        .jit = json_copy_string(json, "jit"),
        .instruction_set = json_copy_string(json, "instruction_set"),
    };
    const char *engine;
    const char *target;
    const char *tools;
    if (json_unpack((json_t *)json, "{ss ss ss}", "engine", &engine, "target", &target, "tools",
                    &tools) != 0 ||
        !(toolchain->engine = engines_find(engine)) || !digest_parse(tools, &toolchain->tools) ||
        !tree_name_is_valid(toolchain->program) || !tree_name_is_valid(toolchain->jit) ||
        !json_to_strv(json_object_get(json, "options"), &toolchain->options) ||
        !json_to_strv(json_object_get(json, "forced_options"), &toolchain->forced_options) ||
        !json_to_strv(json_object_get(json, "arguments"), &toolchain->arguments))
        return error_input(error, "a toolchain is malformed");
    toolchain->target = target_find(target, error);
    return toolchain->target != NULL;
}

json_t *shard_input_to_json(const struct shard_input *input)
{
    json_t *json = json_pack("{sb sI sI ss?}", "minopts", input->minopts, "first_context",
                             (json_int_t)input->first_context, "context_count",
                             (json_int_t)input->context_count, "selection", input->selection);
    json_object_set_new(json, "name", json_from_string(input->name));
    json_object_set_new(json, "content", json_from_digest(&input->content));
    json_object_set_new(json, "references", json_from_digest(&input->references));
    /* These are left out where they can be, so that older cache keys hold. */
    if (input->is_absent)
        json_object_set_new(json, "absent", json_true());
    if (input->settings)
        json_object_set_new(json, "settings", json_deep_copy(input->settings));
    return json;
}

bool shard_input_from_json(struct shard_input *input, const json_t *json, GError **error)
{
    *input = (struct shard_input){
        .name = json_copy_string(json, "name"),
        .is_absent = json_is_true(json_object_get(json, "absent")),
        .selection = json_copy_string(json, "selection"),
        .settings = json_deep_copy(json_object_get(json, "settings")),
    };
    const char *content;
    int minopts;
    json_int_t first;
    json_int_t count;
    if (json_unpack((json_t *)json, "{ss sb sI sI}", "content", &content, "minopts", &minopts,
                    "first_context", &first, "context_count", &count) != 0 ||
        !tree_name_is_valid(input->name) || !digest_parse(content, &input->content) ||
        !json_to_digest(json_object_get(json, "references"), &input->references) || first < 0 ||
        count < 0 || count > INT32_MAX - first)
        return error_input(error, "a shard is malformed");
    input->minopts = minopts;
    input->first_context = (uint32_t)first;
    input->context_count = (uint32_t)count;
    return true;
}

json_t *job_spec_one_side(const char *kind, const struct toolchain *toolchain,
                          const struct shard_input *input)
{
    return json_pack("{ss si so so}", "kind", kind, "version",
                     job_spec_compile_version(toolchain->engine), "toolchain",
                     toolchain_to_json(toolchain), "input", shard_input_to_json(input));
}

json_t *job_spec_compare(const struct digest packs[SIDE_COUNT], bool mask_addresses)
{
    return json_pack("{ss si s[ss] sb}", "kind", JOB_COMPARE, "version", ANALYSIS_VERSION, "packs",
                     packs[SIDE_BASE].hex, packs[SIDE_DIFF].hex, "mask_addresses", mask_addresses);
}

json_t *job_spec_align(const struct digest packs[SIDE_COUNT])
{
    return json_pack("{ss si s[ss]}", "kind", JOB_ALIGN, "version", ANALYSIS_VERSION, "packs",
                     packs[SIDE_BASE].hex, packs[SIDE_DIFF].hex);
}

json_t *job_spec_with_methods(json_t *job, GStrv globs)
{
    if (globs)
        json_object_set_new(job, "methods", json_from_strv(globs));
    return job;
}

bool job_spec_read_methods(const json_t *job, struct method_filter **filter, GError **error)
{
    const json_t *methods = json_object_get(job, "methods");
    g_auto(GStrv) globs = NULL;
    if (methods && !json_to_strv(methods, &globs))
        return error_input(error, "a job's methods are malformed");
    *filter = method_filter_new(globs);
    return true;
}

json_t *job_spec_both_sides(const char *kind, const struct toolchain *const toolchains[SIDE_COUNT],
                            const struct shard_input inputs[SIDE_COUNT])
{
    return json_pack(
        "{ss s[oo] s[oo]}", "kind", kind, "toolchains", toolchain_to_json(toolchains[SIDE_BASE]),
        toolchain_to_json(toolchains[SIDE_DIFF]), "inputs", shard_input_to_json(&inputs[SIDE_BASE]),
        shard_input_to_json(&inputs[SIDE_DIFF]));
}

json_t *job_spec_screen(const struct toolchain *const screens[SIDE_COUNT],
                        const struct shard_input inputs[SIDE_COUNT])
{
    json_t *job = job_spec_both_sides(JOB_SCREEN, screens, inputs);
    json_object_set_new(job, "version",
                        json_integer(job_spec_screen_version(screens[SIDE_DIFF]->engine)));
    return job;
}

bool job_spec_read_sides(const json_t *job, struct toolchain toolchains[SIDE_COUNT],
                         struct shard_input inputs[SIDE_COUNT], GError **error)
{
    FOR_EACH_SIDE (side)
        if (!toolchain_from_json(&toolchains[side],
                                 json_array_get(json_object_get(job, "toolchains"), side), error) ||
            !shard_input_from_json(&inputs[side],
                                   json_array_get(json_object_get(job, "inputs"), side), error))
            return false;
    return true;
}

bool job_spec_packs(const json_t *json, struct digest packs[SIDE_COUNT], GError **error)
{
    const json_t *array = json_object_get(json, "packs");
    FOR_EACH_SIDE (side)
        if (!digest_parse(json_string_value(json_array_get(array, side)), &packs[side]))
            return error_input(error, "the %s pack is not named", side_name(side));
    return true;
}
