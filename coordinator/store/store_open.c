/* Opening a database: making it, migrating it, and getting past a full disk or a damaged file. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "coordinator/store/schema.h"
#include "coordinator/store/state.h"
#include "coordinator/store/store.h"

#define BUSY_TIMEOUT_MS 120000
#define PAGE_MIN_BYTES 512

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static void connect(struct store *store, const char *path)
{
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    /* A store has one thread at a time, so SQLite need not lock it in every call. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    store_note_status(store, sqlite3_open_v2(path, &store->database, flags, NULL));
    sqlite3_busy_timeout(store->database, BUSY_TIMEOUT_MS);
}

static void disconnect(struct store *store)
{
    g_clear_pointer(&store->statements, g_hash_table_unref);
    sqlite3_close(g_steal_pointer(&store->database));
}

/* Returns whether it has begun a transaction. */
static bool begin_migration(struct store *store, const char *const *steps)
{
    int64_t latest = g_strv_length((GStrv)steps);
    int64_t version = store_integer(store, "PRAGMA user_version", "");
    if (version > latest || version < 0)
        return error_input(&store->failure,
                           "%s was written by a later jitfarm; upgrade, or choose another folder "
                           "with --state",
                           store->folder);
    if (version == latest)
        return false;
    store_begin(store);
    for (; version < latest; version++)
        store_run_script(store, steps[version]);
    g_autofree char *stamp = g_strdup_printf("PRAGMA user_version = %d", (int)latest);
    store_run_script(store, stamp);
    return true;
}

static off_t size_of(const char *path, const char *suffix)
{
    g_autofree char *whole = g_strconcat(path, suffix, NULL);
    struct stat file;
    return stat(whole, &file) == 0 ? file.st_size : 0;
}

/* SQLite would fill a page that is cut short with zeroes. A log may hold the whole page. */
static bool is_cut_short(const char *path)
{
    return size_of(path, "") % PAGE_MIN_BYTES != 0 && size_of(path, "-wal") == 0;
}

static bool open_shared(struct store *store, const char *const *steps, GError **error)
{
    if (is_cut_short(store->path)) {
        store->failure_status = SQLITE_CORRUPT;
        return error_system(error, "%s is cut short", store->path);
    }
    connect(store, store->path);
    store_run_script(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                            "PRAGMA foreign_keys = ON");
    return begin_migration(store, steps) ? store_commit(store, error) : store_check(store, error);
}

/* With an exclusive lock, SQLite keeps the index of its log in memory, not in a file. A migration
 * stays in memory too, since it is never committed. */
static bool open_without_writing(struct store *store, const char *const *steps, GError **error)
{
    disconnect(store);
    connect(store, size_of(store->path, "") > 0 ? store->path : ":memory:");
    store_run_script(store, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA cache_spill = OFF;"
                            "PRAGMA temp_store = MEMORY");
    begin_migration(store, steps);
    return store_check(store, error);
}

static bool rename_if_there(const char *from, const char *to, const char *suffix, GError **error)
{
    g_autofree char *old = g_strconcat(from, suffix, NULL);
    g_autofree char *new = g_strconcat(to, suffix, NULL);
    return rename(old, new) == 0 || errno == ENOENT ||
           error_errno(error, "cannot rename the damaged %s", old);
}

/* Otherwise every later command would fail on it. Returns false. */
static bool set_aside(struct store *store, GError **error)
{
    disconnect(store);
    g_autofree char *kept =
        g_strdup_printf("%s.damaged-%" G_GINT64_FORMAT, store->path, store_now_ms());
    if (!rename_if_there(store->path, kept, "-wal", error) ||
        !rename_if_there(store->path, kept, "-shm", error) ||
        !rename_if_there(store->path, kept, "", error))
        return false;
    return error_system(error,
                        "%s is damaged, and is now %s. The next command starts an empty one. To "
                        "keep its runs and history, put a backup there, or the result of sqlite3's "
                        ".recover",
                        store->path, kept);
}

static bool is_damaged(const struct store *store)
{
    return store->failure_status == SQLITE_CORRUPT || store->failure_status == SQLITE_NOTADB;
}

static bool open_locked(struct store *store, const char *const *steps, bool only_reads,
                        GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (open_shared(store, steps, &failure))
        return true;
    if (is_damaged(store)) {
        /* A read that failed once can look like damage, so it has to repeat. */
        disconnect(store);
        g_clear_error(&failure);
        store->failure_status = SQLITE_OK;
        if (open_shared(store, steps, &failure))
            return true;
    }
    if (is_damaged(store))
        return set_aside(store, error);
    bool may_be_full =
        store->failure_status == SQLITE_FULL || store->failure_status == SQLITE_IOERR;
    if (only_reads && may_be_full)
        return open_without_writing(store, steps, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

struct store *store_open_file(const char *state_folder, const char *name, const char *const *steps,
                              bool only_reads, GError **error)
{
    /* SQLite does not wait for another process that is switching a new database to WAL. */
    int lock = state_check_local(state_folder, error) ? files_lock(state_folder, error) : -1;
    if (lock < 0)
        return NULL;
    struct store *store = g_new0(struct store, 1);
    store->folder = g_strdup(state_folder);
    store->path = g_build_filename(state_folder, name, NULL);
    if (!open_locked(store, steps, only_reads, error))
        g_clear_pointer(&store, store_close);
    close(lock);
    return store;
}

static struct store *open_with_blobs(const char *state_folder, bool only_reads, GError **error)
{
    g_autoptr(blobs_handle) blobs = state_open_blobs(state_folder, error);
    struct store *store =
        blobs ? store_open_file(state_folder, "store.db", schema_steps, only_reads, error) : NULL;
    if (store)
        store->blobs = g_steal_pointer(&blobs);
    return store;
}

struct store *store_open(const char *state_folder, GError **error)
{
    return open_with_blobs(state_folder, false, error);
}

struct store *store_open_to_read(const char *state_folder, GError **error)
{
    return open_with_blobs(state_folder, true, error);
}

bool store_check_integrity(struct store *store, GError **error)
{
    g_autofree char *finding = store_text(store, "PRAGMA integrity_check(1)", "");
    if (is_damaged(store) || (finding && !g_str_equal(finding, "ok")))
        return set_aside(store, error);
    return store_check(store, error);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    disconnect(store);
    blobs_unref(store->blobs);
    g_clear_error(&store->failure);
    g_free(store->path);
    g_free(store->folder);
    g_free(store);
}
