#include "coordinator/planning/planning.h"

#include "coordinator/store/state.h"

bool planning_init(struct planning *planning, const struct plan_request *request, struct plan *plan,
                   const char *state_folder, GError **error)
{
    *planning =
        (struct planning){request, plan, state_folder, state_open_blobs(state_folder, error),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return planning->blobs != NULL;
}

void planning_fini(struct planning *planning)
{
    blobs_unref(planning->blobs);
    g_hash_table_unref(planning->stored_files);
}

bool planning_store_file(const struct planning *planning, const char *path, struct digest *digest,
                         GError **error)
{
    const struct digest *known = g_hash_table_lookup(planning->stored_files, path);
    if (known) {
        *digest = *known;
        return true;
    }
    if (!blobs_put_file(planning->blobs, path, BLOB_ZSTD, digest, error))
        return false;
    g_hash_table_insert(planning->stored_files, g_strdup(path), g_memdup2(digest, sizeof *digest));
    return true;
}
