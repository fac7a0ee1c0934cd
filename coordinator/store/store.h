/* A connection to a state folder's database. One thread at a time; open another for another
 * thread. Any number of processes may share the folder.
 *
 * Failures are sticky: after one, every call does nothing, until store_check() reports it. */
#pragma once

#include <sqlite3.h>

#include "base/error.h"
#include "base/json.h"
#include "protocol/blobs/blobs.h"

struct store {
    char *folder;
    char *path;
    struct blobs *blobs; /* the state folder's */
    sqlite3 *database;
    GHashTable *statements;
    GError *failure;
    int failure_status; /* SQLite's */
};

/* Makes store.db, or migrates it, if need be. A file that is damaged is renamed, which fails this
 * call and lets the next one start afresh. */
struct store *store_open(const char *state_folder, GError **error);
/* The same for a command that only reads. It also works on a full disk; nobody else can then open
 * the database until it is closed. */
struct store *store_open_to_read(const char *state_folder, GError **error);
/* Either of them for another database of the folder, which has no `blobs`. See schema.h for
 * `steps`. */
struct store *store_open_file(const char *state_folder, const char *name, const char *const *steps,
                              bool only_reads, GError **error);
/* Has SQLite check every page, and treats damage as opening does. */
bool store_check_integrity(struct store *store, GError **error);
void store_close(struct store *store);

/* `sql` is a literal, prepared once. `types` has a letter for each ? in it: s for a string or
 * NULL, i for an int64_t, u for an unsigned. Call store_next() on the result until it is false. */
sqlite3_stmt *store_query(struct store *store, const char *sql, const char *types, ...);
bool store_next(struct store *store, sqlite3_stmt *statement);

void store_execute(struct store *store, const char *sql, const char *types, ...);
/* The first column of a query's only row; NULL or 0 if there is no row. */
char *store_text(struct store *store, const char *sql, const char *types, ...);
int64_t store_integer(struct store *store, const char *sql, const char *types, ...);

static inline const char *store_column(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}

/* Steps through a query. Each row becomes an object, with the columns' names as keys. */
json_t *store_json(struct store *store, sqlite3_stmt *statement);

/* Several statements, without parameters. */
void store_run_script(struct store *store, const char *sql);
/* For a call of SQLite's own. False if the store has failed, now or before. */
bool store_note_status(struct store *store, int status);

/* Reports and forgets any failure. */
bool store_check(struct store *store, GError **error);

void store_begin(struct store *store);
/* What it commits is on disk. After a failure it rolls back instead. */
bool store_commit(struct store *store, GError **error);

/* Stored times count from 1970. */
static inline int64_t store_now_ms(void)
{
    return g_get_real_time() / G_TIME_SPAN_MILLISECOND;
}
