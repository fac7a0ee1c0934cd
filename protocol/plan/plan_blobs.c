#include "protocol/plan/plan_blobs.h"

#include "protocol/blobs/tree.h"

GHashTable *plan_blobs_new_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static bool add_file(const char *name G_GNUC_UNUSED, const struct digest *digest, void *set,
                     GError **error G_GNUC_UNUSED)
{
    g_hash_table_add(set, g_strdup(digest->hex));
    return true;
}

static bool add_tree(const struct digest *digest, const char *blob_folder, GHashTable *set,
                     GError **error)
{
    if (!digest_is_set(digest) || !g_hash_table_add(set, g_strdup(digest->hex)))
        return true;
    g_autofree char *path = blobs_find(blob_folder, digest, NULL);
    if (!path)
        return true;
    g_autoptr(GBytes) tree = blobs_read(blob_folder, digest, error);
    return tree && tree_read(text_of_bytes(tree), add_file, set, error);
}

bool plan_blobs_collect(const struct plan *plan, const char *blob_folder, GHashTable *set,
                        GError **error)
{
    for (unsigned i = 0; i < plan->toolchains->len; i++) {
        const struct plan_toolchain *planned = plan->toolchains->pdata[i];
        if (!add_tree(&planned->toolchain.tools, blob_folder, set, error))
            return false;
    }
    for (unsigned i = 0; i < plan->shards->len; i++) {
        const struct shard_input *input = &plan_shard_at(plan, i)->input;
        if (!add_tree(&input->references, blob_folder, set, error))
            return false;
        add_file(NULL, &input->content, set, NULL);
    }
    return true;
}
