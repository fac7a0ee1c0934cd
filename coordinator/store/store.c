#include "coordinator/store/store.h"

#include <errno.h>

/* The errno of a failed read or write of the database or its log, or 0. */
static int last_errno(sqlite3 *database)
{
    int cause = 0;
    sqlite3_file *log = NULL;
    sqlite3_file_control(database, "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
    sqlite3_file_control(database, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
    if (cause == 0 && log && log->pMethods)
        log->pMethods->xFileControl(log, SQLITE_FCNTL_LAST_ERRNO, &cause);
    return cause;
}

bool store_note_status(struct store *store, int status)
{
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE || store->failure)
        return !store->failure;
    g_autofree char *message = g_strdup(sqlite3_errmsg(store->database));
    int cause = status == SQLITE_IOERR || status == SQLITE_CANTOPEN
                    ? sqlite3_system_errno(store->database)
                    : 0;
    if (cause == 0 && (status == SQLITE_IOERR || status == SQLITE_CORRUPT))
        cause = last_errno(store->database);
    /* SQLite calls a file malformed when the disk fails to read it. */
    store->failure_status = status == SQLITE_CORRUPT && cause != 0 ? SQLITE_IOERR : status;
    if (store->failure_status == SQLITE_CORRUPT)
        return error_system(&store->failure, "%s is damaged; run 'jitfarm doctor --check-state'",
                            store->path);
    /* SQLite opens a file read-only, without a word, if it cannot open it for writing. */
    if (status == SQLITE_READONLY)
        return error_system(
            &store->failure,
            "%s could not be opened for writing; check its disk and its permissions", store->path);
    if (status == SQLITE_FULL)
        return error_system(&store->failure, "%s: %s; 'jitfarm gc' makes room", store->path,
                            g_strerror(ENOSPC));
    return error_system(&store->failure, "%s: %s", store->path,
                        cause != 0 ? g_strerror(cause) : message);
}

void store_run_script(struct store *store, const char *sql)
{
    if (!store->failure)
        store_note_status(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(struct store *store, const char *sql, const char *types,
                             va_list values)
{
    if (store->failure)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);
    if (!statement) {
        if (!store_note_status(store,
                               sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL)))
            return NULL;
        g_hash_table_insert(store->statements, (void *)sql, statement);
    }
    sqlite3_reset(statement);
    for (int i = 0; types[i]; i++) {
        if (types[i] == 's')
            store_note_status(store,
                              sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1,
                                                SQLITE_TRANSIENT));
        else
            store_note_status(store,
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
    store_note_status(store, status);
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
    store_note_status(store, sqlite3_reset(statement));
    return text;
}

int64_t store_integer(struct store *store, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    sqlite3_stmt *statement = prepare(store, sql, types, values);
    va_end(values);
    int64_t value = store_next(store, statement) ? sqlite3_column_int64(statement, 0) : 0;
    store_note_status(store, sqlite3_reset(statement));
    return value;
}

json_t *store_json(struct store *store, sqlite3_stmt *statement)
{
    json_t *rows = json_array();
    while (store_next(store, statement)) {
        json_t *row = json_object();
        for (int i = 0; i < sqlite3_column_count(statement); i++)
            json_object_set_new(row, sqlite3_column_name(statement, i),
                                sqlite3_column_type(statement, i) == SQLITE_INTEGER
                                    ? json_integer(sqlite3_column_int64(statement, i))
                                    : json_from_string(store_column(statement, i)));
        json_array_append_new(rows, row);
    }
    return rows;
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
    /* This fails if SQLite has rolled back by itself. */
    if (store->failure)
        (void)sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    return store_check(store, error);
}
