#include "coordinator/store/audit.h"

#include "coordinator/store/blob_uses.h"
#include "coordinator/store/runs.h"
#include "protocol/plan/plan_blobs.h"

struct audit {
    struct store *store;
    GHashTable *sound; /* the names of the blobs */
    unsigned blob_count;
    GPtrArray *findings;
};

static bool check_blob(const struct digest *digest, void *data, GError **error)
{
    struct audit *audit = data;
    bool is_sound;
    if (!blobs_verify(audit->store->blobs, digest, &is_sound, error))
        return false;
    audit->blob_count++;
    if (is_sound)
        g_hash_table_add(audit->sound, g_strdup(digest->hex));
    else
        g_ptr_array_add(audit->findings,
                        g_strdup_printf("The file %s was damaged, and is removed.", digest->hex));
    return true;
}

static gboolean is_sound(void *hex, void *value G_GNUC_UNUSED, void *sound)
{
    return g_hash_table_contains(sound, hex);
}

static bool check_run(struct audit *audit, int64_t id, GError **error)
{
    struct stored_run *run = runs_load(audit->store, id, error);
    if (!run)
        return false;
    g_autoptr(GHashTable) missing = plan_blobs_new_set();
    bool was_read = stored_run_collect_blobs(run, missing, error);
    stored_run_free(run);
    g_hash_table_foreach_remove(missing, is_sound, audit->sound);
    if (g_hash_table_size(missing) > 0)
        g_ptr_array_add(audit->findings,
                        g_strdup_printf("Run %" G_GINT64_FORMAT " lacks %u of its files; running "
                                        "the same command again makes them anew.",
                                        id, g_hash_table_size(missing)));
    return was_read;
}

/* Runs that end while the files are hashed may have newer ones, and are left out. */
static bool check_runs(struct audit *audit, int64_t start_ms, GError **error)
{
    for (int64_t id = 0;
         (id = store_integer(audit->store, "SELECT min(id) FROM runs WHERE id > ? AND ended_ms < ?",
                             "ii", id, start_ms)) != 0;)
        if (!check_run(audit, id, error))
            return false;
    return store_check(audit->store, error);
}

bool audit_state(const char *state_folder, unsigned *blob_count, GPtrArray *findings,
                 GError **error)
{
    int64_t start_ms = store_now_ms();
    struct store *uses = blob_uses_open(state_folder, false, error);
    bool is_whole = uses && store_check_integrity(uses, error);
    store_close(uses);
    g_autoptr(GHashTable) sound = plan_blobs_new_set();
    struct audit audit = {.store = is_whole ? store_open(state_folder, error) : NULL,
                          .sound = sound,
                          .findings = findings};
    bool has_finished = audit.store && store_check_integrity(audit.store, error) &&
                        blobs_list(audit.store->blobs, check_blob, &audit, error) &&
                        check_runs(&audit, start_ms, error);
    store_close(audit.store);
    *blob_count = audit.blob_count;
    return has_finished;
}
