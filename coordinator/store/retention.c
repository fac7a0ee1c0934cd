#include "coordinator/store/retention.h"

#include "coordinator/store/blob_uses.h"
#include "coordinator/store/runs.h"
#include "coordinator/store/scratch.h"
#include "coordinator/store/state.h"
#include "protocol/plan/plan_blobs.h"

/* Its parameters are the cut-off time and how many of the newest runs stay. The last night of a
 * series stays too, since it holds the next night's base. */
#define RUN_IS_OLD                                                                                 \
    "(state != 'running' AND ended_ms <= ?1"                                                       \
    " AND id NOT IN (SELECT max(run) FROM nights GROUP BY series)"                                 \
    " AND id NOT IN (SELECT id FROM runs ORDER BY id DESC LIMIT ?2))"
#define OLD_RUNS "SELECT id FROM runs WHERE " RUN_IS_OLD
#define COMPARISON_IS_UNUSED "NOT EXISTS (SELECT 1 FROM shards WHERE comparison = comparisons.id)"

const struct retention retention_default = {
    .keep_days = 30, .keep_runs = 10, .grace_minutes = 24 * 60};

struct sweep {
    const struct retention *retention;
    struct retention_result *result;
    struct store *store;
    struct store *uses;
    int64_t cutoff_ms; /* for runs and cache entries */
    int64_t grace_start_ms;
    GHashTable *needed; /* blobs */
    GArray *removed;    /* of struct digest */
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

/* `sql` has the parameters of RUN_IS_OLD. */
static GArray *list_runs(const struct sweep *sweep, const char *sql)
{
    return list_ids(sweep->store, store_query(sweep->store, sql, "iu", sweep->cutoff_ms,
                                              sweep->retention->keep_runs));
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
    bool ok = stored_run_collect_blobs(run, sweep->needed, error);
    stored_run_free(run);
    return ok;
}

/* A run that comes to need a blob after this claims it, and so puts it in its grace period. */
static bool mark_needed(struct sweep *sweep, GError **error)
{
    struct store *store = sweep->store;
    sqlite3_stmt *row =
        store_query(store, "SELECT file FROM cache WHERE used_ms > ?", "i", sweep->cutoff_ms);
    while (store_next(store, row))
        mark(sweep, store_column(row, 0));
    g_autoptr(GArray) runs = list_runs(sweep, "SELECT id FROM runs WHERE NOT " RUN_IS_OLD);
    for (unsigned i = 0; i < runs->len && !is_cancelled(sweep); i++)
        if (!mark_run(sweep, g_array_index(runs, int64_t, i), error))
            return false;
    return store_check(store, error);
}

static bool remove_if_unneeded(const struct digest *digest, void *data, GError **error)
{
    struct sweep *sweep = data;
    if (is_cancelled(sweep) || g_hash_table_contains(sweep->needed, digest->hex) ||
        blob_uses_last_ms(sweep->uses, digest) > sweep->grace_start_ms)
        return true;
    struct blobs *blobs = sweep->store->blobs;
    struct blob_info info;
    if (!store_check(sweep->uses, error) || !blobs_find(blobs, digest, &info, error) ||
        (!sweep->retention->is_dry_run && !blobs_remove(blobs, digest, error)))
        return false;
    sweep->result->blobs += info.exists;
    sweep->result->bytes += info.bytes;
    g_array_append_val(sweep->removed, *digest);
    return true;
}

static bool remove_blobs(struct sweep *sweep, GError **error)
{
    struct store *store = sweep->store;
    struct retention_result *result = sweep->result;
    g_autoptr(GArray) runs = list_runs(sweep, OLD_RUNS);
    result->runs = runs->len;
    result->cache_entries = store_integer(store, "SELECT count(*) FROM cache WHERE used_ms <= ?",
                                          "i", sweep->cutoff_ms);
    return mark_needed(sweep, error) &&
           blobs_list(store->blobs, remove_if_unneeded, sweep, error) &&
           (sweep->retention->is_dry_run ||
            blobs_remove_unfinished(store->blobs, sweep->grace_start_ms, &result->bytes, error));
}

/* One at a time, so that a coordinator's results never wait long for the store. The log is then
 * emptied, so that it needs room for only one of them. */
static void delete_each(struct sweep *sweep, const GArray *ids, const char *sql)
{
    for (unsigned i = 0; i < ids->len && !is_cancelled(sweep); i++) {
        store_execute(sweep->store, sql, "i", g_array_index(ids, int64_t, i));
        store_execute(sweep->store, "PRAGMA wal_checkpoint(PASSIVE)", "");
    }
}

static bool remove_records(struct sweep *sweep, GError **error)
{
    struct store *store = sweep->store;
    g_autoptr(GArray) runs = list_runs(sweep, OLD_RUNS);
    delete_each(sweep, runs, "DELETE FROM runs WHERE id = ?");
    store_execute(store, "DELETE FROM cache WHERE used_ms <= ?", "i", sweep->cutoff_ms);
    g_autoptr(GArray) comparisons = list_ids(
        store, store_query(store, "SELECT id FROM comparisons WHERE " COMPARISON_IS_UNUSED, ""));
    delete_each(sweep, comparisons,
                "DELETE FROM comparisons WHERE id = ? AND " COMPARISON_IS_UNUSED);
    if (!store_check(store, error))
        return false;

    store_begin(sweep->uses);
    for (unsigned i = 0; i < sweep->removed->len; i++)
        blob_uses_forget(sweep->uses, &g_array_index(sweep->removed, struct digest, i),
                         sweep->grace_start_ms);
    return store_commit(sweep->uses, error);
}

static bool with_databases(struct sweep *sweep, const char *state_folder, bool only_reads,
                           bool (*work)(struct sweep *, GError **), GError **error)
{
    sweep->store = (only_reads ? store_open_to_read : store_open)(state_folder, error);
    sweep->uses = sweep->store ? blob_uses_open(state_folder, only_reads, error) : NULL;
    bool done = sweep->uses && work(sweep, error);
    g_clear_pointer(&sweep->uses, store_close);
    g_clear_pointer(&sweep->store, store_close);
    return done;
}

bool retention_apply(const char *state_folder, const struct retention *retention,
                     struct retention_result *result, GError **error)
{
    *result = (struct retention_result){0};
    g_autoptr(GHashTable) needed = plan_blobs_new_set();
    g_autoptr(GArray) removed = g_array_new(FALSE, FALSE, sizeof(struct digest));
    int64_t now_ms = store_now_ms(), day_ms = G_TIME_SPAN_DAY / G_TIME_SPAN_MILLISECOND;
    struct sweep sweep = {
        .retention = retention,
        .result = result,
        .cutoff_ms = now_ms - retention->keep_days * day_ms,
        .grace_start_ms = now_ms - (int64_t)retention->grace_minutes * 60000,
        .needed = needed,
        .removed = removed,
    };
    if (retention->is_dry_run)
        return with_databases(&sweep, state_folder, true, remove_blobs, error);

    /* Files go before records: on a full disk, removing records needs the room that they leave. */
    if (!scratch_remove_abandoned(state_folder, error) ||
        !with_databases(&sweep, state_folder, true, remove_blobs, error) ||
        !state_release_reserve(state_folder, error) ||
        !with_databases(&sweep, state_folder, false, remove_records, error))
        return false;
    /* If there is still no room for it, the next run says so. */
    state_make_reserve(state_folder, ERROR_NOT_NEEDED);
    return true;
}
