#include "coordinator/store/farm_record.h"

#include <errno.h>
#include <sys/stat.h>

#include "coordinator/store/runs.h"

#define OUTAGES_LISTED_MAX 100
#define IS_OPEN "outcome IN ('running', 'silent')"
#define OF_FARM "(SELECT owner FROM runs WHERE runs.id = run) = '" RUN_OWNER_SERVICE "'"
/* Its parameters are the time, and whether open attempts go on. */
#define SELECT_ATTEMPTS                                                                            \
    "SELECT label, run, worker, iif(" IS_OPEN " AND NOT ?2, 'interrupted', outcome) AS outcome,"   \
    " reason, cost_ms, start_ms AS start_unix_ms,"                                                 \
    " iif(" IS_OPEN " AND ?2, max(?1 - start_ms, 0), elapsed_ms) AS elapsed_ms FROM attempts"

static int64_t integer_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

void farm_record_add(struct store *store, const char *owner, const json_t *news)
{
    size_t i;
    json_t *one;
    /* An attempt may end after gc has removed its run. */
    json_array_foreach (json_object_get(news, "attempts"), i, one)
        store_execute(store,
                      "INSERT OR REPLACE INTO attempts SELECT ?, id, ?, ?, ?, ?, ?, ?, ?"
                      " FROM runs WHERE id = ?",
                      "issssiiii", integer_at(one, "id"), text_at(one, "label"),
                      text_at(one, "worker"), text_at(one, "outcome"), text_at(one, "reason"),
                      integer_at(one, "cost_ms"), integer_at(one, "start_unix_ms"),
                      integer_at(one, "elapsed_ms"), integer_at(one, "run"));
    if (!g_str_equal(owner, RUN_OWNER_SERVICE))
        return;
    const char *name;
    json_object_foreach (json_object_get(news, "counts"), name, one)
        store_execute(store,
                      "INSERT INTO farm_counts VALUES (?1, ?2)"
                      " ON CONFLICT (name) DO UPDATE SET value = value + ?2",
                      "si", name, (int64_t)json_integer_value(one));
}

bool farm_record_last_alive(const char *state_folder, int64_t *time_ms, GError **error)
{
    g_autofree char *path = g_build_filename(state_folder, FARM_LOCK_NAME, NULL);
    struct stat file = {0};
    if (stat(path, &file) != 0 && errno != ENOENT)
        return error_errno(error, "cannot read %s", path);
    *time_ms = file.st_mtim.tv_sec * 1000 + file.st_mtim.tv_nsec / 1000000;
    return true;
}

bool farm_record_resume(struct store *store, int64_t last_alive_ms)
{
    store_execute(store,
                  "UPDATE attempts SET outcome = 'interrupted', reason = 'the coordinator stopped',"
                  " elapsed_ms = max(elapsed_ms, ? - start_ms) WHERE " IS_OPEN " AND " OF_FARM,
                  "i", last_alive_ms);
    return !store_integer(
        store, "INSERT OR IGNORE INTO farm_counts VALUES ('since_unix_ms', ?) RETURNING 1", "i",
        store_now_ms());
}

void farm_record_add_outage(struct store *store, int64_t start_ms, int64_t end_ms)
{
    store_execute(store, "INSERT INTO outages VALUES (?, ?)", "ii", start_ms, end_ms);
}

json_t *farm_record_counts(struct store *store)
{
    json_t *counts = json_object();
    sqlite3_stmt *row = store_query(store, "SELECT name, value FROM farm_counts", "");
    while (store_next(store, row))
        json_object_set_new(counts, store_column(row, 0),
                            json_integer(sqlite3_column_int64(row, 1)));
    return counts;
}

json_t *farm_record_outages(struct store *store, int64_t from_ms, int64_t to_ms)
{
    return store_json(store, store_query(store,
                                         "SELECT start_ms AS start_unix_ms, end_ms - start_ms AS"
                                         " elapsed_ms FROM outages WHERE end_ms >= ? AND"
                                         " start_ms <= ? ORDER BY rowid DESC LIMIT ?",
                                         "iiu", from_ms, to_ms, OUTAGES_LISTED_MAX));
}

json_t *farm_record_attempts(struct store *store, unsigned count, bool is_every)
{
    return store_json(
        store, store_query(store,
                           "SELECT * FROM (" SELECT_ATTEMPTS " WHERE " OF_FARM
                           " AND (?3 OR outcome IN ('done', 'failed', 'lost'))"
                           " ORDER BY id DESC LIMIT ?4) ORDER BY start_unix_ms + elapsed_ms DESC",
                           "iuuu", store_now_ms(), 1U, (unsigned)is_every, count));
}

json_t *farm_record_unfinished(struct store *store, int64_t run, bool is_watched, unsigned count)
{
    return store_json(store, store_query(store,
                                         SELECT_ATTEMPTS " WHERE run = ?3 AND outcome != 'done'"
                                                         " ORDER BY id DESC LIMIT ?4",
                                         "iuiu", store_now_ms(), (unsigned)is_watched, run, count));
}
