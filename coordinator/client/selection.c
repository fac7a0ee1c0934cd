#include "coordinator/client/selection.h"

struct selection {
    GHashTable *shards; /* from key_of() to the shard's contexts, as "5,10,11" */
    uint64_t count;
};

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

struct selection *selection_new(void)
{
    struct selection *selection = g_new0(struct selection, 1);
    selection->shards = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_string);
    return selection;
}

void selection_free(struct selection *selection)
{
    g_hash_table_unref(selection->shards);
    g_free(selection);
}

/* Identifies a shard across runs. An assembly is known by name, since a rebuild keeps its methods.
 * An .mch is known by content, since context numbers mean nothing in another file. */
static char *key_of(const struct plan *plan, unsigned shard)
{
    struct report_source source = plan_source_of(plan, shard);
    const struct shard_input *input = plan_input_of(plan, shard, SIDE_BASE);
    return g_strdup_printf("%s\n%s\n%s\n%d %u", source.target, source.collection,
                           source.file ? source.file : input->content.hex, input->minopts,
                           input->first_context);
}

void selection_add(struct selection *selection, const struct plan *plan, unsigned shard,
                   const char *context)
{
    g_autofree char *key = key_of(plan, shard);
    GString *contexts = g_hash_table_lookup(selection->shards, key);
    if (contexts)
        g_string_append(g_string_append_c(contexts, ','), context);
    else
        g_hash_table_insert(selection->shards, g_steal_pointer(&key), g_string_new(context));
    selection->count++;
}

uint64_t selection_count(const struct selection *selection)
{
    return selection->count;
}

static void drop_unused_toolchains(struct plan *plan)
{
    for (unsigned index = plan->toolchains->len; index-- > 0;) {
        bool is_used = false;
        for (unsigned shard = 0; shard < plan->shards->len; shard++)
            FOR_EACH_SIDE (side)
                is_used |= plan_shard_at(plan, shard)->toolchains[side] == index;
        if (is_used)
            continue;
        g_ptr_array_remove_index(plan->toolchains, index);
        for (unsigned i = 0; i < plan->shards->len; i++) {
            struct plan_shard *shard = plan->shards->pdata[i];
            FOR_EACH_SIDE (side)
                shard->toolchains[side] -= shard->toolchains[side] > index;
        }
    }
}

/* Returns the number of contexts. */
static unsigned narrow_shard(struct plan *plan, unsigned number, const char *contexts)
{
    unsigned count = 1;
    for (const char *at = contexts; *at; at++)
        count += *at == ',';
    struct plan_shard *shard = plan->shards->pdata[number];
    if (!plan_engine_of(plan, number)->has_numbered_contexts)
        return count;
    FOR_EACH_SIDE (side) {
        g_free(shard->inputs[side].selection);
        shard->inputs[side].selection = g_strdup(contexts);
    }
    shard->cost_ms = 1 + shard->cost_ms * count / MAX(shard->inputs[SIDE_BASE].context_count, 1);
    return count;
}

uint64_t selection_narrow(const struct selection *selection, struct plan *plan)
{
    uint64_t found = 0;
    for (unsigned shard = plan->shards->len; shard-- > 0;) {
        g_autofree char *key = key_of(plan, shard);
        const GString *contexts = g_hash_table_lookup(selection->shards, key);
        if (contexts)
            found += narrow_shard(plan, shard, contexts->str);
        else
            g_ptr_array_remove_index(plan->shards, shard);
    }
    drop_unused_toolchains(plan);
    return found;
}
