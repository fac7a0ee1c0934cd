/* A connection to a state folder's database. One thread at a time; open another for another
 * thread. Any number of processes may share the folder.
 *
 * Failures are sticky: after one, every call does nothing, until store_check() reports it. */
#pragma once

#include <sqlite3.h>

#include "base/error.h"

struct store {
    char *folder;
    char *blob_folder;
    sqlite3 *database;
    GHashTable *statements;
    GError *failure;
};

/* Makes the database, or migrates it, if need be. */
struct store *store_open(const char *state_folder, GError **error);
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
