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

static bool add_tree(const struct digest *digest, struct blobs *blobs, GHashTable *set,
                     GError **error)
{
    if (!digest_is_set(digest) || !g_hash_table_add(set, g_strdup(digest->hex)))
        return true;
    bool is_sound;
    if (!blobs_verify(blobs, digest, &is_sound, error))
        return false;
    if (!is_sound)
        return true;
    g_autoptr(GBytes) tree = blobs_read(blobs, digest, error);
    return tree && tree_read(text_of_bytes(tree), add_file, set, error);
}

bool plan_blobs_collect(const struct plan *plan, struct blobs *blobs, GHashTable *set,
                        GError **error)
{
    for (unsigned i = 0; i < plan->toolchains->len; i++) {
        const struct plan_toolchain *planned = plan->toolchains->pdata[i];
        if (!add_tree(&planned->toolchain.tools, blobs, set, error) ||
            (planned->screen && !add_tree(&planned->screen->toolchain.tools, blobs, set, error)))
            return false;
    }
    for (unsigned i = 0; i < plan->shards->len; i++) {
        FOR_EACH_SIDE (side) {
            const struct shard_input *input = plan_input_of(plan, i, side);
            if (!add_tree(&input->references, blobs, set, error))
                return false;
            g_hash_table_add(set, g_strdup(input->content.hex));
        }
    }
    return true;
}

bool plan_blobs_claim(const struct plan *plan, struct blobs *blobs, GError **error)
{
    g_autoptr(GHashTable) needed = plan_blobs_new_set();
    if (!plan_blobs_collect(plan, blobs, needed, error))
        return false;
    g_autoptr(GList) names = g_hash_table_get_keys(needed);
    for (const GList *name = names; name; name = name->next) {
        struct digest digest;
        bool is_sound = false;
        if (digest_parse(name->data, &digest) && !blobs_claim(blobs, &digest, &is_sound, error))
            return false;
        if (!is_sound)
            return error_input(error, "the plan needs the blob %s; upload it first",
                               (const char *)name->data);
    }
    return true;
}
