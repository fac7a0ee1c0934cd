#include "coordinator/store/blob_uses.h"

#define NAME "blobs.db"

static const char *const steps[] = {
    "CREATE TABLE uses (blob TEXT PRIMARY KEY, used_ms INTEGER NOT NULL, checked_version TEXT)"
    "  WITHOUT ROWID;",
    NULL,
};

struct uses {
    struct blob_index index;
    char *state_folder;
    GMutex lock;
    struct store *store;
};

struct store *blob_uses_open(const char *state_folder, bool only_reads, GError **error)
{
    /* The first try sets a damaged file aside, and the second reports any other failure. */
    struct store *store = store_open_file(state_folder, NAME, steps, only_reads, ERROR_NOT_NEEDED);
    return store ? store : store_open_file(state_folder, NAME, steps, only_reads, error);
}

static bool connect(struct uses *uses, GError **error)
{
    if (uses->store)
        return true;
    uses->store = blob_uses_open(uses->state_folder, false, error);
    /* A power cut may then lose the latest rows, but cannot damage the file. */
    if (uses->store)
        store_run_script(uses->store, "PRAGMA synchronous = NORMAL");
    return uses->store != NULL;
}

/* A connection may stay unusable after a failure, so the next call makes a new one. */
static bool check(struct uses *uses, GError **error)
{
    if (store_check(uses->store, error))
        return true;
    g_clear_pointer(&uses->store, store_close);
    return false;
}

static bool note_use(struct blob_index *index, const struct digest *digest, const char *version,
                     bool *is_checked, GError **error)
{
    struct uses *uses = (struct uses *)index;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&uses->lock);
    if (!connect(uses, error))
        return false;
    *is_checked = store_integer(uses->store,
                                "INSERT INTO uses VALUES (?1, ?2, NULL) ON CONFLICT DO UPDATE"
                                " SET used_ms = ?2 RETURNING checked_version IS ?3",
                                "sis", digest->hex, store_now_ms(), version);
    return check(uses, error);
}

static bool note_checked(struct blob_index *index, const struct digest *digest, const char *version,
                         GError **error)
{
    struct uses *uses = (struct uses *)index;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&uses->lock);
    if (!connect(uses, error))
        return false;
    store_execute(uses->store, "UPDATE uses SET checked_version = ? WHERE blob = ?", "ss", version,
                  digest->hex);
    return check(uses, error);
}

static void destroy(struct blob_index *index)
{
    struct uses *uses = (struct uses *)index;
    store_close(uses->store);
    g_mutex_clear(&uses->lock);
    g_free(uses->state_folder);
    g_free(uses);
}

struct blob_index *blob_uses_new_index(const char *state_folder)
{
    struct uses *uses = g_new0(struct uses, 1);
    uses->index = (struct blob_index){note_use, note_checked, destroy};
    uses->state_folder = g_strdup(state_folder);
    g_mutex_init(&uses->lock);
    return &uses->index;
}

int64_t blob_uses_last_ms(struct store *uses, const struct digest *digest)
{
    return store_integer(uses, "SELECT used_ms FROM uses WHERE blob = ?", "s", digest->hex);
}

void blob_uses_forget(struct store *uses, const struct digest *digest, int64_t unused_since_ms)
{
    store_execute(uses, "DELETE FROM uses WHERE blob = ? AND used_ms <= ?", "si", digest->hex,
                  unused_since_ms);
}
