/* A run's contexts: a page of the table, and one of them with its diff. */
#include "coordinator/query/place.h"
#include "coordinator/query/query.h"
#include "coordinator/results/cross_target.h"
#include "coordinator/results/listings.h"
#include "coordinator/results/reproduce.h"
#include "coordinator/results/result.h"
#include "coordinator/routes/routes.h"
#include "dashboards/data/report_json.h"
#include "jit/normal/listing_diff.h"

#define ROWS_LISTED 100
#define ROWS_LISTED_MAX 1000
#define ALL_LINES 1000000

struct page {
    const struct plan *plan;
    json_t *rows;
};

static json_t *row_to_json(const struct plan *plan, unsigned shard, const struct row *row)
{
    struct report_source source = plan_source_of(plan, shard);
    return report_placed_row_to_json(&source, row);
}

static bool add_to_page(unsigned shard, const struct row *row, void *data,
                        GError **error G_GNUC_UNUSED)
{
    const struct page *page = data;
    json_array_append_new(page->rows, row_to_json(page->plan, shard, row));
    return true;
}

static bool check_metric(const char *metric, GError **error)
{
    return !metric || metric_name_is_valid(metric) ||
           error_input(error, "'%s' is not the name of a metric", metric);
}

static bool read_query(const struct http_request *request, struct query *query, GError **error)
{
    *query = (struct query){
        .method = http_request_query(request, "method"),
        .target = http_request_query(request, "target"),
        .collection = http_request_query(request, "collection"),
        .tier = http_request_query(request, "tier"),
        .pattern = http_request_query(request, "pattern"),
        .metric = http_request_query(request, "metric"),
        .sort_metric = http_request_query(request, "sort_metric"),
        .reversed = route_has_switch(request, "reversed"),
        .limit = ROWS_LISTED,
    };
    return check_metric(query->metric, error) && check_metric(query->sort_metric, error) &&
           query_parse_figures(query, http_request_query(request, "figures"), error) &&
           query_parse_bucket(query, http_request_query(request, "bucket"), error) &&
           query_parse_statuses(query, http_request_query(request, "status"), error) &&
           query_parse_direction(query, http_request_query(request, "direction"), error) &&
           query_parse_order(query, http_request_query(request, "sort"), error) &&
           http_request_number(request, "offset", UINT32_MAX, &query->offset, error) &&
           http_request_number(request, "limit", ROWS_LISTED_MAX, &query->limit, error) &&
           (query->limit > 0 || error_input(error, "'limit' must be 1 or more"));
}

static bool reply_page(struct http_request *request, struct store *store, int64_t id,
                       GError **error)
{
    struct query query;
    struct stored_run *run =
        read_query(request, &query, error) ? runs_load(store, id, error) : NULL;
    json_auto_t *rows = json_array();
    uint64_t total;
    bool found =
        run && plan_check_place(run->plan, query.target, query.collection, error) &&
        query_run(store, run, &query, add_to_page, &(struct page){run->plan, rows}, &total, error);
    g_auto(GStrv) nearest = NULL;
    if (found && total == 0 && query.method)
        found = (nearest = query_nearest_names(store, run, &query, error)) != NULL;
    stored_run_free(run);
    return found && http_reply_json(request, json_pack("{sI sO so*}", "total", (json_int_t)total,
                                                       "rows", rows, "nearest",
                                                       nearest ? json_from_strv(nearest) : NULL));
}

static unsigned view_of(const struct http_request *request, const struct plan *plan,
                        const struct row *row)
{
    return result_view_of(row->status) |
           (route_has_switch(request, "comments") ? VIEW_COMMENTS : 0) |
           (route_has_switch(request, "gc") ? VIEW_GC : 0) |
           (route_has_switch(request, "addresses") || !plan->mask_addresses ? VIEW_ADDRESSES : 0);
}

/* Listings that do not differ are given too, as one hunk without a change. */
static char *whole_diff(const struct text listings[SIDE_COUNT], unsigned view)
{
    char *hunks = listing_diff(listings, view, ALL_LINES);
    if (*hunks)
        return hunks;
    g_free(hunks);
    hunks = listing_diff((struct text[]){text_of(""), listings[SIDE_DIFF]}, view, ALL_LINES);
    for (char *line = hunks; (line = strstr(line, "\n+"));)
        *++line = ' ';
    return hunks;
}

static json_t *commands_to_json(const struct plan *plan, unsigned shard,
                                const struct context_listings *listings)
{
    if (!listings_entry_for(listings, SIDE_BASE))
        return json_null();
    json_t *commands = json_object();
    FOR_EACH_SIDE (side) {
        g_autofree char *command =
            reproduce_command(plan, shard, side, listings_entry_for(listings, side));
        json_object_set_new(commands, side_name(side), json_from_string(command));
    }
    return commands;
}

static bool add_listing(json_t *json, const struct http_request *request,
                        const struct stored_run *run, const struct found_row *found, GError **error)
{
    struct listings *listings = listings_new(run);
    struct context_listings sides;
    bool read = listings_read(listings, found->shard, found->row.context, &sides, error);
    if (read) {
        g_autofree char *hunks =
            whole_diff(sides.printed, view_of(request, run->plan, &found->row));
        json_object_set_new(json, "hunks", json_from_string(hunks));
        json_object_set_new(json, "commands", commands_to_json(run->plan, found->shard, &sides));
    }
    listings_free(listings);
    return read;
}

static bool add_elsewhere(json_t *json, struct store *store, const struct stored_run *run,
                          const struct found_row *found, GError **error)
{
    json_t *rows = json_array();
    json_object_set_new(json, "elsewhere", rows);
    g_autoptr(GPtrArray) targets = cross_target_names(run->plan);
    bool read = true;
    for (unsigned i = 0; read && i < targets->len; i++) {
        if (g_str_equal(targets->pdata[i], plan_source_of(run->plan, found->shard).target))
            continue;
        struct found_row partner = {0};
        read = place_find_partner(store, run, found, targets->pdata[i], &partner, error);
        if (partner.row.context)
            json_array_append_new(rows, row_to_json(run->plan, partner.shard, &partner.row));
        row_fini(&partner.row);
    }
    return read;
}

static bool reply_found(struct http_request *request, struct store *store,
                        const struct stored_run *run, const struct found_row *found, GError **error)
{
    json_auto_t *json = json_pack("{so}", "row", row_to_json(run->plan, found->shard, &found->row));
    return add_listing(json, request, run, found, error) &&
           add_elsewhere(json, store, run, found, error) &&
           http_reply_json(request, json_incref(json));
}

static bool reply_context(struct http_request *request, struct store *store, int64_t id,
                          GError **error)
{
    struct place place = {request->parameters[1], request->parameters[2], request->parameters[3]};
    struct stored_run *run = runs_load(store, id, error);
    struct found_row found = {0};
    bool replied = run && place_find(run, &place, &found, error) &&
                   (found.row.context
                        ? reply_found(request, store, run, &found, error)
                        : http_reply_error(request, 404, "the run has no context %s in %s for %s",
                                           place.context, place.collection, place.target));
    row_fini(&found.row);
    stored_run_free(run);
    return replied;
}

static bool get_page(struct http_request *request, GError **error)
{
    return run_routes_serve(request, reply_page, error);
}

static bool get_context(struct http_request *request, GError **error)
{
    return run_routes_serve(request, reply_context, error);
}

const struct http_route context_routes[] = {
    {"GET", "/api/v1/runs/*/contexts", ACCESS_READ, .handle = get_page},
    {"GET", "/api/v1/runs/*/contexts/*/*/*", ACCESS_READ, .handle = get_context},
    {0},
};
