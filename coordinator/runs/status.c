#include "coordinator/runs/status.h"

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
    return json_pack("{s:o, s:o, s:I, s:I, s:I, s:I, s:I, s:I}", "totals",
                     running_totals_to_json(progress->totals), "left_ms",
                     can_tell ? json_integer((json_int_t)left_ms) : json_null(), "compiles_cached",
                     (json_int_t)progress->compiles_cached, "contexts_compiled",
                     (json_int_t)progress->contexts_compiled, "work_total_ms",
                     (json_int_t)progress->work_total_ms, "work_done_ms",
                     (json_int_t)progress->work_done_ms, "work_done_at_ms",
                     (json_int_t)progress->work_done_at_ms, "age_ms", (json_int_t)progress->age_ms);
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
    read_running_totals(json_object_get(json_object_get(status, "progress"), "totals"),
                        progress->totals);
    return true;
}

static json_t *row_to_object(sqlite3_stmt *row)
{
    json_t *json = json_object();
    for (int i = 0; i < sqlite3_column_count(row); i++)
        json_object_set_new(json, sqlite3_column_name(row, i),
                            sqlite3_column_type(row, i) == SQLITE_INTEGER
                                ? json_integer(sqlite3_column_int64(row, i))
                                : json_from_string(store_column(row, i)));
    return json;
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
    if (is_known)
        json_object_set_new(status, "progress", progress_to_json(&progress));
    json_object_set_new(
        status, "shards_done",
        json_integer(is_current ? progress.shards_done : count_finished(store, id)));
}

json_t *status_of_runs(struct store *store, struct run_manager *manager, int64_t before,
                       unsigned count, GError **error)
{
    json_auto_t *runs = json_array();
    sqlite3_stmt *row = store_query(store,
                                    "SELECT id, state, message, title, submitter, series,"
                                    " created_ms AS created_unix_ms, ended_ms AS ended_unix_ms,"
                                    " shard_count AS shards_total FROM runs"
                                    " WHERE id < ? ORDER BY id DESC LIMIT ?",
                                    "iu", before, count);
    while (store_next(store, row))
        json_array_append_new(runs, row_to_object(row));
    for (size_t i = 0; i < json_array_size(runs); i++)
        add_progress(json_array_get(runs, i), store, manager);
    return store_check(store, error) ? json_incref(runs) : NULL;
}

json_t *status_of_run(struct store *store, struct run_manager *manager, int64_t id, GError **error)
{
    int64_t before = id && id < INT64_MAX ? id + 1 : INT64_MAX;
    json_auto_t *runs = status_of_runs(store, manager, before, 1, error);
    json_t *run = json_array_get(runs, 0);
    if (run && (!id || json_integer_value(json_object_get(run, "id")) == id))
        return json_incref(run);
    if (runs && id)
        error_input(error, "there is no run %" G_GINT64_FORMAT, id);
    else if (runs)
        error_input(error, "there are no runs yet");
    return NULL;
}
