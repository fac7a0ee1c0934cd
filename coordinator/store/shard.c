#include "coordinator/store/shard.h"

const struct digest *stored_shard_find(const struct stored_shard *shard, const char *name)
{
    for (unsigned i = 0; i < shard->result_count; i++)
        if (g_str_equal(shard->results[i].name, name))
            return &shard->results[i].file;
    return NULL;
}

void stored_shard_set(struct stored_shard *shard, const char *name, const struct digest *file)
{
    struct named_result result = {g_intern_string(name), *file};
    stored_shard_remove(shard, name);
    shard->results = g_renew(struct named_result, shard->results, shard->result_count + 1);
    shard->results[shard->result_count++] = result;
}

void stored_shard_remove(struct stored_shard *shard, const char *name)
{
    for (unsigned i = 0; i < shard->result_count; i++)
        if (g_str_equal(shard->results[i].name, name))
            shard->results[i] = shard->results[--shard->result_count];
}

void stored_shard_fini(struct stored_shard *shard)
{
    g_free(shard->results);
    g_free(shard->failure);
}
