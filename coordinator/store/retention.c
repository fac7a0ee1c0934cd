#include "coordinator/store/retention.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "coordinator/store/runs.h"
#include "protocol/plan/plan_blobs.h"

/* Its parameters are the cut-off time and how many of the newest runs stay. The last night of a
 * series stays too, since it holds the next night's base. */
#define RUN_IS_OLD                                                                                 \
    "(state != 'running' AND ended_ms <= ?1"                                                       \
    " AND id NOT IN (SELECT max(run) FROM nights GROUP BY series)"                                 \
    " AND id NOT IN (SELECT id FROM runs ORDER BY id DESC LIMIT ?2))"
#define COMPARISON_IS_UNUSED "NOT EXISTS (SELECT 1 FROM shards WHERE comparison = comparisons.id)"

const struct retention retention_default = {
    .keep_days = 30, .keep_runs = 10, .grace_minutes = 24 * 60};

struct sweep {
    const struct retention *retention;
    struct retention_result *result;
    struct store *store;
    int64_t start_ms;
    int64_t cutoff_ms;
    GHashTable *needed; /* blobs */
};

static bool is_cancelled(const struct sweep *sweep)
{
    return sweep->retention->cancel && *sweep->retention->cancel;
}

static GArray *list_ids(struct store *store, sqlite3_stmt *row)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    while (store_next(store, row))
        g_array_append_vals(ids, &(int64_t){sqlite3_column_int64(row, 0)}, 1);
    return ids;
}

/* One at a time, so that a coordinator's results never wait long for the store. */
static void delete_each(struct sweep *sweep, const GArray *ids, const char *sql)
{
    for (unsigned i = 0; i < ids->len && !is_cancelled(sweep); i++)
        store_execute(sweep->store, sql, "i", g_array_index(ids, int64_t, i));
}

static void remove_records(struct sweep *sweep)
{
    struct store *store = sweep->store;
    g_autoptr(GArray) runs =
        list_ids(store, store_query(store, "SELECT id FROM runs WHERE " RUN_IS_OLD, "iu",
                                    sweep->cutoff_ms, sweep->retention->keep_runs));
    sweep->result->runs = runs->len;
    sweep->result->cache_entries = store_integer(
        store, "SELECT count(*) FROM cache WHERE used_ms <= ?", "i", sweep->cutoff_ms);
    if (sweep->retention->is_dry_run)
        return;
    delete_each(sweep, runs, "DELETE FROM runs WHERE id = ?");
    store_execute(store, "DELETE FROM cache WHERE used_ms <= ?", "i", sweep->cutoff_ms);
    g_autoptr(GArray) comparisons = list_ids(
        store, store_query(store, "SELECT id FROM comparisons WHERE " COMPARISON_IS_UNUSED, ""));
    delete_each(sweep, comparisons,
                "DELETE FROM comparisons WHERE id = ? AND " COMPARISON_IS_UNUSED);
}

static void mark(struct sweep *sweep, const char *hex)
{
    if (hex && *hex)
        g_hash_table_add(sweep->needed, g_strdup(hex));
}

static bool mark_run(struct sweep *sweep, int64_t id, GError **error)
{
    struct stored_run *run = runs_load(sweep->store, id, error);
    if (!run)
        return false;
    for (unsigned i = 0; i < run->plan->shards->len; i++) {
        FOR_EACH_SIDE (side)
            mark(sweep, run->shards[i].packs[side].hex);
        mark(sweep, run->shards[i].comparison.hex);
    }
    bool ok = plan_blobs_collect(run->plan, sweep->store->blob_folder, sweep->needed, error);
    stored_run_free(run);
    return ok;
}

/* Whatever a run comes to need after this is in the cache by now, or is a new or touched blob. */
static bool mark_needed(struct sweep *sweep, GError **error)
{
    struct store *store = sweep->store;
    int64_t used_after_ms = sweep->retention->is_dry_run ? sweep->cutoff_ms : INT64_MIN;
    sqlite3_stmt *row =
        store_query(store, "SELECT file FROM cache WHERE used_ms > ?", "i", used_after_ms);
    while (store_next(store, row))
        mark(sweep, store_column(row, 0));
    g_autoptr(GArray) runs =
        list_ids(store, store_query(store, "SELECT id FROM runs WHERE NOT " RUN_IS_OLD, "iu",
                                    sweep->cutoff_ms, sweep->retention->keep_runs));
    for (unsigned i = 0; i < runs->len && !is_cancelled(sweep); i++)
        if (!mark_run(sweep, g_array_index(runs, int64_t, i), error))
            return false;
    return store_check(store, error);
}

/* Drafts that a killed process left go the same way, since no digest names them. */
static bool remove_blobs(struct sweep *sweep, GError **error)
{
    g_auto(GStrv) names = files_list(sweep->store->blob_folder, error);
    int64_t newest_ms = sweep->start_ms - (int64_t)sweep->retention->grace_minutes * 60000;
    for (char **name = names; name && *name && !is_cancelled(sweep); name++) {
        g_autofree char *hex = g_strndup(*name, strcspn(*name, "."));
        g_autofree char *path = g_build_filename(sweep->store->blob_folder, *name, NULL);
        struct stat status;
        if (g_hash_table_contains(sweep->needed, hex) || lstat(path, &status) != 0 ||
            status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000 >= newest_ms)
            continue;
        if (sweep->retention->is_dry_run || unlink(path) == 0) {
            sweep->result->blobs++;
            sweep->result->bytes += status.st_size;
        }
    }
    return names != NULL;
}

bool retention_apply(const char *state_folder, const struct retention *retention,
                     struct retention_result *result, GError **error)
{
    *result = (struct retention_result){0};
    struct store *store = store_open(state_folder, error);
    if (!store)
        return false;
    g_autoptr(GHashTable) needed = plan_blobs_new_set();
    int64_t now_ms = store_now_ms(), day_ms = G_TIME_SPAN_DAY / G_TIME_SPAN_MILLISECOND;
    struct sweep sweep = {retention, result, store, now_ms, now_ms - retention->keep_days * day_ms,
                          needed};
    remove_records(&sweep);
    bool ok = mark_needed(&sweep, error) && remove_blobs(&sweep, error);
    store_close(store);
    return ok;
}
