/* Submitting, following, fetching and cancelling runs. */
#include "coordinator/routes/routes.h"
#include "coordinator/runs/status.h"
#include "coordinator/store/record.h"
#include "coordinator/store/run_names.h"
#include "protocol/blobs/blobs.h"
#include "protocol/plan/plan_blobs.h"
#include "protocol/results/pack.h"

#define PLAN_MAX_BYTES ((uint64_t)128 << 20)
#define REASON_MAX_BYTES 4096
#define RUNS_LISTED 50
#define RUNS_LISTED_MAX 1000

static struct run_manager *manager_of(const struct http_request *request)
{
    const struct route_context *server = request->data;
    return server->coordinator.manager;
}

static bool check_manager(const struct http_request *request, GError **error)
{
    return manager_of(request) || error_input(error, "this server only shows runs");
}

static struct store *open_store(const struct http_request *request, GError **error)
{
    const struct route_context *server = request->data;
    return store_open(server->state_folder, error);
}

/* 0 if it is none. */
static int64_t number_of(const char *name)
{
    gint64 number = 0;
    g_ascii_string_to_signed(name, 10, 1, G_MAXINT64, &number, NULL);
    return number;
}

/* Sets *id to 0 if there is no such run. */
static bool find_run(struct store *store, const char *name, int64_t *id, GError **error)
{
    if (run_fingerprint_is_valid(name))
        return run_names_find(store, name, id, error);
    *id = g_str_equal(name, "latest")
              ? store_integer(store, "SELECT max(id) FROM runs", "")
              : store_integer(store, "SELECT id FROM runs WHERE id = ?", "i", number_of(name));
    return store_check(store, error);
}

static bool reply_no_run(struct http_request *request, struct store *store, GError **error)
{
    const char *name = request->parameters[0];
    int64_t last = store_integer(store, "SELECT seq FROM sqlite_sequence WHERE name = 'runs'", "");
    bool was_removed = number_of(name) > 0 && number_of(name) <= last;
    return store_check(store, error) &&
           http_reply_error(request, 404, "there is no run '%s'%s", name,
                            was_removed ? " any more; gc has removed it" : "");
}

bool run_routes_serve(struct http_request *request, run_handler_fn handle, GError **error)
{
    struct store *store = open_store(request, error);
    if (!store)
        return false;
    int64_t id;
    bool ok = find_run(store, request->parameters[0], &id, error) &&
              (id ? handle(request, store, id, error) : reply_no_run(request, store, error));
    store_close(store);
    return ok;
}

static bool reply_status(struct http_request *request, struct store *store, int64_t id,
                         GError **error)
{
    json_t *status = status_of_run(store, manager_of(request), id, error);
    return status && http_reply_json(request, status);
}

static bool reply_record(struct http_request *request, struct store *store, int64_t id,
                         GError **error)
{
    struct stored_run *run = runs_load(store, id, error);
    bool ok = run && http_reply_json(request, record_to_json(run));
    stored_run_free(run);
    return ok;
}

static bool cancel(struct http_request *request, struct store *store, int64_t id, GError **error)
{
    bool is_allowed = request->access == ACCESS_SUBMIT ||
                      store_integer(store, "SELECT count(*) FROM runs WHERE id = ? AND token = ?",
                                    "is", id, request->token.name) > 0;
    if (!is_allowed)
        return store_check(store, error) &&
               http_reply_error(request, 403,
                                "the token %s may cancel only the runs that it started",
                                request->token.name);
    json_auto_t *body = json_loadb(request->body->str, request->body->len, 0, NULL);
    const char *reason = json_string_value(json_object_get(body, "reason"));
    return check_manager(request, error) &&
           run_manager_cancel(manager_of(request), id, reason ? reason : "cancelled", error) &&
           reply_status(request, store, id, error);
}

static bool get_run(struct http_request *request, GError **error)
{
    return run_routes_serve(request, reply_status, error);
}

static bool get_record(struct http_request *request, GError **error)
{
    return run_routes_serve(request, reply_record, error);
}

static bool post_cancel(struct http_request *request, GError **error)
{
    return run_routes_serve(request, cancel, error);
}

static bool get_runs(struct http_request *request, GError **error)
{
    uint64_t before = INT64_MAX, count = RUNS_LISTED, from_ms = 0, until_ms = INT64_MAX;
    if (!http_request_number(request, "before", INT64_MAX, &before, error) ||
        !http_request_number(request, "from_unix_ms", INT64_MAX, &from_ms, error) ||
        !http_request_number(request, "until_unix_ms", INT64_MAX, &until_ms, error) ||
        !http_request_number(request, "limit", RUNS_LISTED_MAX, &count, error))
        return false;
    struct store *store = open_store(request, error);
    struct run_search search = {count, (int64_t)before, http_request_query(request, "search"),
                                (int64_t)from_ms, (int64_t)until_ms};
    json_t *runs = store ? status_of_runs(store, manager_of(request), &search, error) : NULL;
    store_close(store);
    return runs && http_reply_json(request, json_pack("{s:o}", "runs", runs));
}

static struct plan *read_plan(const struct http_request *request, GError **error)
{
    const struct route_context *server = request->data;
    json_auto_t *json =
        json_from_text((struct text){request->body->str, request->body->len}, error);
    struct plan *plan = json ? plan_from_json(json, error) : NULL;
    if (!plan)
        error_blame_input(error);
    else if (!plan_blobs_claim(plan, server->blobs, error))
        g_clear_pointer(&plan, plan_free);
    return plan;
}

/* Replies with 403 if a named token may not start this plan. */
static bool refuses_plan(struct http_request *request, const struct plan *plan)
{
    const struct named_token *token = &request->token;
    if (request->access == ACCESS_SUBMIT)
        return false;
    if (plan->series)
        return http_reply_error(request, 403,
                                "the token %s may not add to a series; that needs submit.token",
                                token->name);
    return plan->priority > token->max_priority &&
           http_reply_error(request, 403,
                            "the token %s may not take the priority %s; give --priority %s",
                            token->name, plan_priority_name(plan->priority),
                            plan_priority_name(token->max_priority));
}

static bool post_run(struct http_request *request, GError **error)
{
    struct plan *plan = check_manager(request, error) ? read_plan(request, error) : NULL;
    if (plan && refuses_plan(request, plan)) {
        plan_free(plan);
        return true;
    }
    const char *token = request->access == ACCESS_RUN ? request->token.name : NULL;
    int64_t id;
    return plan && run_manager_submit(manager_of(request), plan, token, &id, error) &&
           http_reply_json(request, json_pack("{s:I}", "id", (json_int_t)id));
}

static GBytes *excerpt_of(struct pack *pack, const char *context, GError **error)
{
    const struct context_entry *entry;
    struct text printed;
    if (!pack_find(pack, context, &entry, error) ||
        (entry && !pack_read_printed(pack, entry, &printed, error)))
        return NULL;
    struct pack_writer *writer = pack_writer_new();
    if (entry)
        pack_writer_add(writer, entry, printed);
    GBytes *excerpt = pack_writer_finish(writer);
    pack_writer_free(writer);
    return excerpt;
}

static bool get_pack_excerpt(struct http_request *request, GError **error)
{
    const struct route_context *server = request->data;
    const char *context = http_request_query(request, "context");
    struct digest digest;
    if (!context || !digest_parse(request->parameters[0], &digest))
        return error_input(error, "name a pack by its digest, and give ?context=");
    struct blob_info info;
    if (!blobs_find(server->blobs, &digest, &info, error))
        return false;
    if (!info.exists)
        return http_reply_error(
            request, 404,
            "the coordinator has no pack %s; running the same diff again makes it anew",
            digest.hex);
    g_autoptr(GBytes) bytes = blobs_read(server->blobs, &digest, error);
    struct pack *pack = bytes ? pack_peek(bytes, error) : NULL;
    if (!pack)
        return false;
    g_autoptr(GBytes) excerpt = excerpt_of(pack, context, error);
    pack_free(pack);
    return excerpt && http_reply_text(request, "application/octet-stream", text_of_bytes(excerpt));
}

const struct http_route run_routes[] = {
    {"GET", "/api/v1/runs", ACCESS_READ, .handle = get_runs},
    {"POST", "/api/v1/runs", ACCESS_RUN, post_run, .body_max_bytes = PLAN_MAX_BYTES},
    {"GET", "/api/v1/runs/*", ACCESS_READ, .handle = get_run},
    {"GET", "/api/v1/runs/*/record", ACCESS_READ, .handle = get_record},
    {"POST", "/api/v1/runs/*/cancel", ACCESS_RUN, post_cancel, .body_max_bytes = REASON_MAX_BYTES},
    {"GET", "/api/v1/packs/*", ACCESS_READ, .handle = get_pack_excerpt},
    {0},
};
