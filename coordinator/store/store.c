#include "coordinator/store/store.h"

#include <unistd.h>

#include "base/files.h"
#include "coordinator/store/schema.h"
#include "coordinator/store/state.h"

#define BUSY_TIMEOUT_MS 120000

static bool note_status(struct store *store, int status)
{
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE && !store->failure)
        error_system(&store->failure, "the store in %s: %s", store->folder,
                     sqlite3_errmsg(store->database));
    return !store->failure;
}

static void run_script(struct store *store, const char *sql)
{
    if (!store->failure)
        note_status(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
}

static bool migrate(struct store *store, GError **error)
{
    run_script(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                      "PRAGMA foreign_keys = ON");
    int64_t latest = g_strv_length((GStrv)schema_steps);
    int64_t version = store_integer(store, "PRAGMA user_version", "");
    if (version > latest || version < 0)
        return error_input(error,
                           "%s was written by a later jitfarm; upgrade, or choose another "
                           "folder with --state",
                           store->folder);
    if (version == latest)
        return store_check(store, error);

    store_begin(store);
    for (; version < latest; version++)
        run_script(store, schema_steps[version]);
    g_autofree char *stamp = g_strdup_printf("PRAGMA user_version = %d", (int)latest);
    run_script(store, stamp);
    return store_commit(store, error);
}

static bool connect(struct store *store, GError **error)
{
    g_autofree char *path = g_build_filename(store->folder, "store.db", NULL);
    note_status(store, sqlite3_open(path, &store->database));
    sqlite3_busy_timeout(store->database, BUSY_TIMEOUT_MS);
    /* SQLite does not wait for another process that is switching a new database to WAL. */
    int lock = files_lock(store->folder, true, error);
    if (lock < 0)
        return false;
    bool migrated = migrate(store, error);
    close(lock);
    return migrated;
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

struct store *store_open(const char *state_folder, GError **error)
{
    struct store *store = g_new0(struct store, 1);
    store->folder = g_strdup(state_folder);
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    store->blob_folder = state_blob_folder(state_folder, error);
    if (!store->blob_folder || !connect(store, error))
        g_clear_pointer(&store, store_close);
    return store;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    g_hash_table_unref(store->statements);
    sqlite3_close(store->database);
    g_clear_error(&store->failure);
    g_free(store->blob_folder);
    g_free(store->folder);
    g_free(store);
}

static sqlite3_stmt *prepare(struct store *store, const char *sql, const char *types,
                             va_list values)
{
    if (store->failure)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);
    if (!statement) {
        if (!note_status(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL)))
            return NULL;
        g_hash_table_insert(store->statements, (void *)sql, statement);
    }
    sqlite3_reset(statement);
    for (int i = 0; types[i]; i++) {
        if (types[i] == 's')
            note_status(store, sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1,
                                                 SQLITE_TRANSIENT));
        else
            note_status(store,
                        sqlite3_bind_int64(statement, i + 1,
                                           types[i] == 'u' ? (int64_t)va_arg(values, unsigned)
                                                           : va_arg(values, int64_t)));
    }
    return statement;
}

sqlite3_stmt *store_query(struct store *store, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    sqlite3_stmt *statement = prepare(store, sql, types, values);
    va_end(values);
    return statement;
}

bool store_next(struct store *store, sqlite3_stmt *statement)
{
    int status = store->failure ? SQLITE_DONE : sqlite3_step(statement);
    if (status == SQLITE_ROW)
        return true;
    note_status(store, status);
    sqlite3_reset(statement);
    return false;
}

void store_execute(struct store *store, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    sqlite3_stmt *statement = prepare(store, sql, types, values);
    va_end(values);
    while (store_next(store, statement))
        continue;
}

char *store_text(struct store *store, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    sqlite3_stmt *statement = prepare(store, sql, types, values);
    va_end(values);
    char *text = store_next(store, statement) ? g_strdup(store_column(statement, 0)) : NULL;
    note_status(store, sqlite3_reset(statement));
    return text;
}

int64_t store_integer(struct store *store, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    sqlite3_stmt *statement = prepare(store, sql, types, values);
    va_end(values);
    int64_t value = store_next(store, statement) ? sqlite3_column_int64(statement, 0) : 0;
    note_status(store, sqlite3_reset(statement));
    return value;
}

bool store_check(struct store *store, GError **error)
{
    if (!store->failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&store->failure));
    return false;
}

void store_begin(struct store *store)
{
    store_execute(store, "BEGIN IMMEDIATE", "");
}

bool store_commit(struct store *store, GError **error)
{
    store_execute(store, "COMMIT", "");
    if (store->failure)
        sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    return store_check(store, error);
}
