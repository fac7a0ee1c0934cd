#include "jit/engines/common/toolchain.h"

void toolchain_fini(struct toolchain *toolchain)
{
    g_free(toolchain->program);
    g_free(toolchain->jit);
    g_strfreev(toolchain->options);
    g_strfreev(toolchain->forced_options);
    g_strfreev(toolchain->arguments);
    g_free(toolchain->instruction_set);
    *toolchain = (struct toolchain){0};
}

void shard_input_fini(struct shard_input *input)
{
    g_free(input->name);
    g_free(input->selection);
    json_decref(input->settings);
    *input = (struct shard_input){0};
}

struct shard_input shard_input_copy(const struct shard_input *input)
{
    struct shard_input copy = *input;
    copy.name = g_strdup(input->name);
    copy.selection = g_strdup(input->selection);
    copy.settings = json_deep_copy(input->settings);
    return copy;
}

bool shard_input_equal(const struct shard_input *one, const struct shard_input *other)
{
    return g_str_equal(one->name, other->name) && digest_equal(&one->content, &other->content) &&
           digest_equal(&one->references, &other->references) && one->minopts == other->minopts &&
           one->first_context == other->first_context &&
           one->context_count == other->context_count &&
           g_strcmp0(one->selection, other->selection) == 0 && one->is_absent == other->is_absent &&
           (one->settings == other->settings || json_equal(one->settings, other->settings));
}
