#include "coordinator/store/runs.h"

#include "coordinator/store/run_names.h"
#include "protocol/plan/plan_blobs.h"

static const char *const state_names[RUN_STATE_COUNT] = {"running", "complete", "incomplete",
                                                         "refused", "cancelled"};

const char *run_state_name(enum run_state state)
{
    return state_names[state];
}

enum run_state run_state_named(const char *name)
{
    enum run_state state = 0;
    while (state < RUN_STATE_COUNT && g_strcmp0(state_names[state], name) != 0)
        state++;
    return state;
}

struct stored_run *runs_add(struct store *store, struct plan *plan, const char *owner,
                            const char *token)
{
    struct stored_run *run = g_new0(struct stored_run, 1);
    run->plan = plan;
    run->blobs = blobs_ref(store->blobs);
    run->shards = g_new0(struct stored_shard, plan->shards->len);
    run->created_ms = store_now_ms();

    json_auto_t *json = plan_to_json(plan);
    g_autofree char *text = json_to_text(json);
    store_execute(store,
                  "INSERT INTO runs (state, owner, title, submitter, series, created_ms,"
                  " shard_count, plan, token) VALUES ('running', ?, ?, ?, ?, ?, ?, ?, ?)",
                  "ssssiuss", owner, plan->title, plan->submitter, plan->series, run->created_ms,
                  plan->shards->len, text, token);
    run->id = sqlite3_last_insert_rowid(store->database);
    for (unsigned number = 0; number < plan->shards->len; number++) {
        struct report_source source = plan_source_of(plan, number);
        store_execute(store,
                      "INSERT INTO shards (run, number, target, collection) VALUES (?, ?, ?, ?)",
                      "iuss", run->id, number, source.target, source.collection);
    }
    run_names_save(store, run);
    return run;
}

static bool load_record(struct store *store, struct stored_run *run, GError **error)
{
    g_autofree char *plan_text = NULL;
    sqlite3_stmt *row = store_query(
        store, "SELECT state, message, created_ms, ended_ms, plan FROM runs WHERE id = ?", "i",
        run->id);
    while (store_next(store, row)) {
        run->state = MIN(run_state_named(store_column(row, 0)), RUN_CANCELLED);
        run->message = g_strdup(store_column(row, 1));
        run->created_ms = sqlite3_column_int64(row, 2);
        run->ended_ms = sqlite3_column_int64(row, 3);
        plan_text = g_strdup(store_column(row, 4));
    }
    if (!store_check(store, error))
        return false;
    if (!plan_text && run->id == 0)
        return error_input(error, "%s holds no runs; give the --state that 'jitfarm diff' had",
                           store->folder);
    if (!plan_text)
        return error_input(error, "there is no run %" G_GINT64_FORMAT, run->id);
    json_auto_t *json = json_from_text(text_of(plan_text), error);
    run->plan = json ? plan_from_json(json, error) : NULL;
    return run->plan != NULL;
}

static void load_results(struct store *store, struct stored_run *run, unsigned first, unsigned last)
{
    sqlite3_stmt *row = store_query(store,
                                    "SELECT shard, name, file FROM shard_results"
                                    " WHERE run = ? AND shard BETWEEN ? AND ?",
                                    "iuu", run->id, first, last);
    while (store_next(store, row)) {
        struct digest file;
        if (digest_parse(store_column(row, 2), &file))
            stored_shard_set(&run->shards[sqlite3_column_int(row, 0)], store_column(row, 1), &file);
        else
            store_note_status(store, SQLITE_CORRUPT);
    }
}

/* Returns the numbers of the shards that it did not know to be finished. */
static GArray *load_ends(struct store *store, struct stored_run *run)
{
    GArray *finished = g_array_new(FALSE, FALSE, sizeof(unsigned));
    sqlite3_stmt *row = store_query(store,
                                    "SELECT number, file, failure FROM shards"
                                    " LEFT JOIN comparisons ON comparisons.id = comparison"
                                    " WHERE run = ? AND number BETWEEN 0 AND ? - 1",
                                    "iu", run->id, run->plan->shards->len);
    while (store_next(store, row)) {
        unsigned number = sqlite3_column_int(row, 0);
        struct stored_shard *shard = &run->shards[number];
        if (stored_shard_is_finished(shard))
            continue;
        if (store_column(row, 1) && !digest_parse(store_column(row, 1), &shard->final))
            store_note_status(store, SQLITE_CORRUPT);
        shard->failure = g_strdup(store_column(row, 2));
        if (stored_shard_is_finished(shard))
            g_array_append_val(finished, number);
    }
    return finished;
}

static bool load_shards(struct store *store, struct stored_run *run, GError **error)
{
    unsigned count = run->plan->shards->len;
    run->shards = g_new0(struct stored_shard, count);
    g_array_unref(load_ends(store, run));
    /* Read second, so that a shard that has just finished has all its results. */
    if (count > 0)
        load_results(store, run, 0, count - 1);
    return store_check(store, error);
}

struct stored_run *runs_load(struct store *store, int64_t id, GError **error)
{
    struct stored_run *run = g_new0(struct stored_run, 1);
    run->blobs = blobs_ref(store->blobs);
    run->id = id ? id : store_integer(store, "SELECT max(id) FROM runs", "");
    if (!load_record(store, run, error) || !load_shards(store, run, error))
        g_clear_pointer(&run, stored_run_free);
    return run;
}

bool runs_refresh(struct store *store, struct stored_run *run, GError **error)
{
    g_autofree char *state = store_text(store, "SELECT state FROM runs WHERE id = ?", "i", run->id);
    run->state = MIN(run_state_named(state), RUN_CANCELLED);
    g_autoptr(GArray) finished = load_ends(store, run);
    for (unsigned i = 0; i < finished->len; i++) {
        unsigned number = g_array_index(finished, unsigned, i);
        load_results(store, run, number, number);
    }
    return store_check(store, error);
}

void stored_run_free(struct stored_run *run)
{
    if (!run)
        return;
    for (unsigned i = 0; run->shards && i < run->plan->shards->len; i++)
        stored_shard_fini(&run->shards[i]);
    g_free(run->shards);
    plan_free(run->plan);
    blobs_unref(run->blobs);
    g_free(run->message);
    g_free(run);
}

bool stored_run_collect_blobs(const struct stored_run *run, GHashTable *names, GError **error)
{
    for (unsigned i = 0; i < run->plan->shards->len; i++)
        for (unsigned j = 0; j < run->shards[i].result_count; j++)
            g_hash_table_add(names, g_strdup(run->shards[i].results[j].file.hex));
    return plan_blobs_collect(run->plan, run->blobs, names, error);
}

GArray *runs_unfinished(struct store *store, const char *owner)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    sqlite3_stmt *row = store_query(
        store, "SELECT id FROM runs WHERE state = 'running' AND owner = ? ORDER BY id", "s", owner);
    while (store_next(store, row)) {
        int64_t id = sqlite3_column_int64(row, 0);
        g_array_append_val(ids, id);
    }
    return ids;
}

void runs_save_shard(struct store *store, const struct stored_run *run, unsigned number)
{
    const struct stored_shard *shard = &run->shards[number];
    store_execute(store, "DELETE FROM shard_results WHERE run = ? AND shard = ?", "iu", run->id,
                  number);
    for (unsigned i = 0; i < shard->result_count; i++)
        store_execute(store, "INSERT INTO shard_results VALUES (?, ?, ?, ?)", "iuss", run->id,
                      number, shard->results[i].name, shard->results[i].file.hex);
    store_execute(store,
                  "UPDATE shards SET comparison = (SELECT id FROM comparisons WHERE file = ?),"
                  " failure = ? WHERE run = ? AND number = ?",
                  "ssiu", shard->final.hex, shard->failure, run->id, number);
}

void runs_save_end(struct store *store, const struct stored_run *run)
{
    store_execute(store, "UPDATE runs SET state = ?, message = ?, ended_ms = ? WHERE id = ?",
                  "ssii", run_state_name(run->state), run->message, run->ended_ms, run->id);
    run_names_save(store, run);
}

GStrv runs_owners_at_work(struct store *store)
{
    g_autoptr(GStrvBuilder) owners = g_strv_builder_new();
    sqlite3_stmt *row =
        store_query(store, "SELECT DISTINCT owner FROM runs WHERE state = 'running'", "");
    while (store_next(store, row))
        g_strv_builder_add(owners, store_column(row, 0));
    return g_strv_builder_end(owners);
}

void runs_cancel_all_of(struct store *store, const char *owner)
{
    store_execute(store,
                  "UPDATE runs SET state = 'cancelled', message = ?, ended_ms = ?"
                  " WHERE state = 'running' AND owner = ?",
                  "sis", RUN_KILLED_MESSAGE, store_now_ms(), owner);
}

void runs_add_step(struct store *store, int64_t id, unsigned shard, const char *step,
                   const char *worker, uint64_t elapsed_ms)
{
    store_execute(store, "INSERT OR REPLACE INTO steps VALUES (?, ?, ?, ?, ?, ?)", "iussii", id,
                  shard, step, worker, store_now_ms(), (int64_t)elapsed_ms);
}
