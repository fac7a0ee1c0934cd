#include "coordinator/runs/status.h"

#include "coordinator/store/farm_record.h"
#include "coordinator/store/scratch.h"

#define TOTAL_FORMAT "{s:s, s:I, s:I, s:I, s:I}"

static json_t *running_totals_to_json(const struct running_total *totals)
{
    json_t *json = json_array();
    for (const struct running_total *total = totals;
         total < totals + PROGRESS_TARGETS_MAX && total->target; total++)
        json_array_append_new(json, json_pack(TOTAL_FORMAT, "target", total->target->name,
                                              "compared", (json_int_t)total->compared, "with_diffs",
                                              (json_int_t)total->with_diffs, "failed",
                                              (json_int_t)total->failed, "bytes_delta",
                                              (json_int_t)total->bytes_delta));
    return json;
}

static void read_running_totals(const json_t *json, struct running_total *totals)
{
    for (size_t i = 0; i < PROGRESS_TARGETS_MAX; i++) {
        const char *target;
        json_int_t compared, with_diffs, failed, bytes_delta;
        if (json_unpack(json_array_get(json, i), TOTAL_FORMAT, "target", &target, "compared",
                        &compared, "with_diffs", &with_diffs, "failed", &failed, "bytes_delta",
                        &bytes_delta) != 0)
            return;
        totals[i] = (struct running_total){target_find(target, ERROR_NOT_NEEDED), compared,
                                           with_diffs, failed, bytes_delta};
    }
}

static json_t *progress_to_json(const struct run_progress *progress)
{
    uint64_t left_ms;
    bool can_tell = progress->state == RUN_RUNNING && run_progress_time_left(progress, 0, &left_ms);
    return json_pack("{s:o, s:o, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:o}", "totals",
                     running_totals_to_json(progress->totals), "left_ms",
                     can_tell ? json_integer((json_int_t)left_ms) : json_null(), "compiles_cached",
                     (json_int_t)progress->compiles_cached, "contexts_compiled",
                     (json_int_t)progress->contexts_compiled, "work_total_ms",
                     (json_int_t)progress->work_total_ms, "work_done_ms",
                     (json_int_t)progress->work_done_ms, "work_done_at_ms",
                     (json_int_t)progress->work_done_at_ms, "age_ms", (json_int_t)progress->age_ms,
                     "waited_ms", (json_int_t)progress->waited_ms, "waiting",
                     json_from_string(*progress->waiting ? progress->waiting : NULL));
}

bool status_read_progress(json_t *status, struct run_progress *progress, GError **error)
{
    const char *state;
    json_int_t total, done, cached = 0, contexts = 0, work = 0, worked = 0, worked_at = 0, age = 0;
    if (json_unpack(status, "{s:s, s:I, s:I, s?{s:I, s:I, s:I, s:I, s:I, s:I}}", "state", &state,
                    "shards_total", &total, "shards_done", &done, "progress", "compiles_cached",
                    &cached, "contexts_compiled", &contexts, "work_total_ms", &work, "work_done_ms",
                    &worked, "work_done_at_ms", &worked_at, "age_ms", &age) != 0 ||
        run_state_named(state) == RUN_STATE_COUNT)
        return error_input(error, "the farm's account of the run is malformed");
    *progress = (struct run_progress){.state = run_state_named(state),
                                      .shards_total = total,
                                      .shards_done = done,
                                      .compiles_cached = cached,
                                      .contexts_compiled = contexts,
                                      .work_total_ms = work,
                                      .work_done_ms = worked,
                                      .work_done_at_ms = worked_at,
                                      .age_ms = age};
    const json_t *details = json_object_get(status, "progress");
    const char *waiting = json_string_value(json_object_get(details, "waiting"));
    g_strlcpy(progress->waiting, waiting ? waiting : "", sizeof progress->waiting);
    progress->waited_ms = json_integer_value(json_object_get(details, "waited_ms"));
    read_running_totals(json_object_get(details, "totals"), progress->totals);
    return true;
}

static int64_t count_finished(struct store *store, int64_t id)
{
    return store_integer(store,
                         "SELECT count(*) FROM shards WHERE run = ?"
                         " AND (comparison IS NOT NULL OR failure IS NOT NULL)",
                         "i", id);
}

static void add_progress(json_t *status, struct store *store, struct run_manager *manager)
{
    int64_t id = json_integer_value(json_object_get(status, "id"));
    const char *state = json_string_value(json_object_get(status, "state"));
    struct run_progress progress;
    /* The run manager's progress lags a commit by a moment. */
    bool is_known = manager && run_manager_progress(manager, id, &progress);
    bool is_current = is_known && progress.state == run_state_named(state);
    if (is_known) {
        run_manager_explain_wait(manager, id, &progress);
        json_object_set_new(status, "progress", progress_to_json(&progress));
    }
    json_object_set_new(
        status, "shards_done",
        json_integer(is_current ? progress.shards_done : count_finished(store, id)));
}

/* The store says "running" until someone who can write finds that the run's owner is gone. */
static bool note_interruption(json_t *status, struct store *store, GError **error)
{
    g_autofree char *owner = json_copy_string(status, "owner");
    json_object_del(status, "owner");
    bool is_running =
        run_state_named(json_string_value(json_object_get(status, "state"))) == RUN_RUNNING;
    bool is_unattended = is_running && !json_object_get(status, "progress");
    bool was_killed =
        !g_strcmp0(json_string_value(json_object_get(status, "message")), RUN_KILLED_MESSAGE);
    int64_t alive_ms = store_now_ms();
    if (is_unattended && !(g_str_equal(owner, RUN_OWNER_SERVICE)
                               ? farm_record_last_alive(store->folder, &alive_ms, error)
                               : scratch_check_owner(store->folder, owner, &was_killed, error)))
        return false;
    bool is_down = store_now_ms() - alive_ms >= FARM_OUTAGE_MIN_MS;
    if (was_killed) {
        json_object_set_new(status, "state", json_string(run_state_name(RUN_CANCELLED)));
        json_object_set_new(status, "message", json_string(RUN_KILLED_MESSAGE));
    } else if (is_down) {
        json_object_set_new(status, "waiting", json_string("it goes on when its coordinator does"));
    }
    json_object_set_new(status, "interrupted", json_boolean(was_killed || is_down));
    return true;
}

static json_t *read_status(struct store *store, struct run_manager *manager, int64_t id,
                           GError **error)
{
    json_auto_t *rows = store_json(
        store, store_query(store,
                           "SELECT id, state, message, title, submitter, series, owner,"
                           " created_ms AS created_unix_ms, (SELECT start_ms FROM attempts"
                           "  WHERE run = ?1 ORDER BY id LIMIT 1) AS started_unix_ms,"
                           " ended_ms AS ended_unix_ms, shard_count AS shards_total"
                           " FROM runs WHERE id = ?1",
                           "i", id));
    json_t *status = json_array_get(rows, 0);
    if (status)
        add_progress(status, store, manager);
    bool is_read = store_check(store, error) &&
                   (status ? note_interruption(status, store, error)
                           : error_input(error, "there is no run %" G_GINT64_FORMAT, id));
    return is_read ? json_incref(status) : NULL;
}

static bool has_every_word(const char *text, GStrv words)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    for (; *words; words++)
        if (!strstr(folded, *words))
            return false;
    return true;
}

static GArray *find_runs(struct store *store, const struct run_search *search)
{
    g_autofree char *valid = g_utf8_make_valid(search->words ? search->words : "", -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    g_auto(GStrv) words = g_strsplit_set(folded, " \t\r\n", -1);
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    sqlite3_stmt *row =
        store_query(store,
                    "SELECT id, printf('%s %s %s %s', title, submitter, series, sides)"
                    " FROM runs LEFT JOIN run_names ON run = id"
                    " WHERE id < ? AND created_ms >= ? AND created_ms < ? ORDER BY id DESC",
                    "iii", search->before, search->from_ms, search->until_ms);
    while (ids->len < search->count && store_next(store, row))
        if (has_every_word(store_column(row, 1), words))
            g_array_append_vals(ids, &(int64_t){sqlite3_column_int64(row, 0)}, 1);
    store_note_status(store, sqlite3_reset(row));
    return ids;
}

json_t *status_of_runs(struct store *store, struct run_manager *manager,
                       const struct run_search *search, GError **error)
{
    json_auto_t *runs = json_array();
    /* One snapshot, or gc could remove a run between finding and reading it. */
    store_run_script(store, "SAVEPOINT listing");
    g_autoptr(GArray) ids = find_runs(store, search);
    bool is_read = store_check(store, error);
    for (unsigned i = 0; is_read && i < ids->len; i++) {
        json_t *status = read_status(store, manager, g_array_index(ids, int64_t, i), error);
        is_read = json_array_append_new(runs, status) == 0;
    }
    store_run_script(store, "RELEASE listing");
    return is_read && store_check(store, error) ? json_incref(runs) : NULL;
}

json_t *status_of_run(struct store *store, struct run_manager *manager, int64_t id, GError **error)
{
    if (!id)
        id = store_integer(store, "SELECT max(id) FROM runs", "");
    bool exists = store_check(store, error) && (id || error_input(error, "there are no runs yet"));
    return exists ? read_status(store, manager, id, error) : NULL;
}
