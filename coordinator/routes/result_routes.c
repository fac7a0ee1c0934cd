/* What a whole run came to: its report, the join of its targets, and its timeline. */
#include "base/names.h"
#include "coordinator/results/cross_target.h"
#include "coordinator/results/result.h"
#include "coordinator/routes/routes.h"
#include "coordinator/runs/status.h"
#include "coordinator/store/farm_record.h"
#include "coordinator/store/pages.h"
#include "dashboards/data/join_json.h"
#include "dashboards/data/report_json.h"
#include "dashboards/kinds/views.h"
#include "protocol/blobs/blobs.h"

#define JOINED_OF_EACH_KIND 2000
#define STEPS_LISTED_MAX 10000

typedef json_t *(*derive_fn)(const struct http_request *request, const struct stored_run *run,
                             bool *is_lasting, GError **error);

struct question {
    const struct http_request *request;
    struct store *store;
    int64_t id;
    derive_fn derive;
};

static char *work_out(void *data, bool *is_lasting, GError **error)
{
    const struct question *question = data;
    struct stored_run *run = runs_load(question->store, question->id, error);
    json_auto_t *json = run ? question->derive(question->request, run, is_lasting, error) : NULL;
    stored_run_free(run);
    return json ? json_dumps(json, JSON_COMPACT | REPORT_JSON_FLAGS) : NULL;
}

/* Caches an answer until another shard finishes. `parameters` are the query parameters that it
 * depends on. */
static bool reply_derived(struct http_request *request, struct store *store, int64_t id,
                          derive_fn derive, const char *const *parameters, GError **error)
{
    json_auto_t *status = status_of_run(store, NULL, id, error);
    if (!status)
        return false;
    for (; *parameters; parameters++)
        json_object_set_new(status, *parameters,
                            json_from_string(http_request_query(request, *parameters)));
    g_autofree char *key = json_to_text(status);
    const struct route_context *server = request->data;
    struct question question = {request, store, id, derive};
    g_autoptr(GBytes) answer = answers_get(server->answers, key, work_out, &question, error);
    return answer && http_reply_text(request, "application/json", text_of_bytes(answer));
}

static json_t *derive_report(const struct http_request *request, const struct stored_run *run,
                             bool *is_lasting, GError **error)
{
    const char *asked = http_request_query(request, "detail");
    enum report_detail detail = REPORT_WHOLE;
    if (asked && !report_detail_parse(asked, &detail, error))
        return NULL;
    struct report *report = report_new();
    report->is_lean = detail < REPORT_WHOLE;
    bool is_read = result_add_totals(run, report, error);
    if (is_read && detail < REPORT_PAGE)
        report_finish(report, NULL, NULL);
    else if (is_read)
        is_read = result_add_rows(run, report, error);
    json_t *json = is_read ? report->views->to_json(report, detail) : NULL;
    *is_lasting = !report->lost_diffs;
    report_free(report);
    return json;
}

static bool reply_report(struct http_request *request, struct store *store, int64_t id,
                         GError **error)
{
    g_autofree char *page = pages_find(store, id, http_request_query(request, "detail"));
    if (!store_check(store, error))
        return false;
    if (page)
        return http_reply_text(request, "application/json", text_of(page));
    return reply_derived(request, store, id, derive_report, (const char *[]){"detail", NULL},
                         error);
}

static bool read_join_page(const struct http_request *request, struct join_page *page,
                           GError **error)
{
    static const char *const orders[] = {"gap", "first", "second", NULL};
    const char *sort = http_request_query(request, "sort");
    int order = sort ? names_choose("order", sort, orders, error) : JOIN_BY_GAP;
    *page = (struct join_page){.order = MAX(order, 0),
                               .reversed = route_has_switch(request, "reversed"),
                               .most = JOINED_OF_EACH_KIND};
    return order >= 0 && http_request_number(request, "offset", UINT32_MAX, &page->offset, error);
}

static json_t *derive_join(const struct http_request *request, const struct stored_run *run,
                           bool *is_lasting G_GNUC_UNUSED, GError **error)
{
    const char *metric = http_request_query(request, "metric");
    if (metric && !metric_name_is_valid(metric)) {
        error_input(error, "'%s' is not the name of a metric", metric);
        return NULL;
    }
    struct join_page page;
    if (!read_join_page(request, &page, error))
        return NULL;
    struct join *join =
        cross_target_join(run, http_request_query(request, "first"),
                          http_request_query(request, "second"), metric, &page, error);
    json_t *json = join ? join_to_json(join, ~0U) : NULL;
    join_free(join);
    return json;
}

static bool reply_join(struct http_request *request, struct store *store, int64_t id,
                       GError **error)
{
    return reply_derived(
        request, store, id, derive_join,
        (const char *[]){"first", "second", "metric", "sort", "reversed", "offset", NULL}, error);
}

static json_t *step_to_json(const struct plan *plan, sqlite3_stmt *row)
{
    unsigned shard = sqlite3_column_int(row, 0);
    struct report_source source = plan_source_of(plan, shard);
    return json_pack("{si so so so so so sI sI}", "shard", shard, "target",
                     json_from_string(source.target), "collection",
                     json_from_string(source.collection), "file", json_from_string(source.file),
                     "step", json_from_string(store_column(row, 1)), "worker",
                     json_from_string(store_column(row, 2)), "start_unix_ms",
                     sqlite3_column_int64(row, 3), "elapsed_ms", sqlite3_column_int64(row, 4));
}

/* Adds the attempts that did not succeed, and the outages in the run's time. */
static bool add_setbacks(json_t *timeline, struct store *store, int64_t id, GError **error)
{
    json_auto_t *status = status_of_run(store, NULL, id, error);
    int64_t alive_ms;
    if (!status || !farm_record_last_alive(store->folder, &alive_ms, error))
        return false;
    bool is_farms = store_integer(store, "SELECT owner = ? FROM runs WHERE id = ?", "si",
                                  RUN_OWNER_SERVICE, id);
    const json_t *ended = json_object_get(status, "ended_unix_ms");
    /* A farm watches an attempt to its end, even after another worker has finished the run. */
    bool is_watched =
        is_farms ? store_now_ms() - alive_ms < FARM_OUTAGE_MIN_MS
                 : json_is_null(ended) && !json_is_true(json_object_get(status, "interrupted"));
    json_object_set_new(timeline, "attempts",
                        farm_record_unfinished(store, id, is_watched, STEPS_LISTED_MAX));
    json_object_set_new(
        timeline, "outages",
        is_farms ? farm_record_outages(
                       store, json_integer_value(json_object_get(status, "created_unix_ms")),
                       json_is_null(ended) ? INT64_MAX : json_integer_value(ended))
                 : json_array());
    return store_check(store, error);
}

static bool reply_timeline(struct http_request *request, struct store *store, int64_t id,
                           GError **error)
{
    struct stored_run *run = runs_load(store, id, error);
    if (!run)
        return false;
    json_auto_t *steps = json_array();
    sqlite3_stmt *row =
        store_query(store,
                    "SELECT shard, step, worker, ended_ms - elapsed_ms, elapsed_ms FROM steps"
                    " WHERE run = ? AND shard < ? ORDER BY elapsed_ms DESC LIMIT ?",
                    "iuu", id, run->plan->shards->len, STEPS_LISTED_MAX);
    while (store_next(store, row))
        json_array_append_new(steps, step_to_json(run->plan, row));
    stored_run_free(run);
    json_int_t total = store_integer(store, "SELECT count(*) FROM steps WHERE run = ?", "i", id);
    json_auto_t *timeline = json_pack("{sI sO}", "total", total, "steps", steps);
    return add_setbacks(timeline, store, id, error) &&
           http_reply_json(request, json_incref(timeline));
}

static bool get_report(struct http_request *request, GError **error)
{
    return run_routes_serve(request, reply_report, error);
}

static bool get_join(struct http_request *request, GError **error)
{
    return run_routes_serve(request, reply_join, error);
}

static bool get_timeline(struct http_request *request, GError **error)
{
    return run_routes_serve(request, reply_timeline, error);
}

const struct http_route result_routes[] = {
    {"GET", "/api/v1/runs/*/report", ACCESS_READ, .handle = get_report},
    {"GET", "/api/v1/runs/*/cross", ACCESS_READ, .handle = get_join},
    {"GET", "/api/v1/runs/*/timeline", ACCESS_READ, .handle = get_timeline},
    {0},
};
