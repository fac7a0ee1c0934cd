#include "coordinator/workflows/query.h"

#include <math.h>

#include "coordinator/store/results.h"

/* The hits are sorted and cut back whenever there are this many more than are wanted. */
#define SPARE_HITS 1024

/* Reads one comparison. The other filters are quicker here, where counting needs no second scan. */
#define SCAN(base, diff)                                                                           \
    "SELECT id, " base ", " diff ", method, context, status FROM rows"                             \
    " WHERE comparison = (SELECT id FROM comparisons WHERE file = ?1)"                             \
    " AND (?2 IS NULL OR pattern = ?2) AND (?3 IS NULL OR instr(lower(pattern), lower(?3)))"

enum column {
    COLUMN_ID,
    COLUMN_BASE,
    COLUMN_DIFF,
    COLUMN_METHOD,
    COLUMN_CONTEXT,
    COLUMN_STATUS,
};

static const struct {
    const char *metric;
    const char *sql;
} metric_columns[] = {
    {METRIC_BYTES, SCAN("base_bytes", "diff_bytes")},
    {METRIC_PERFSCORE, SCAN("base_perfscore", "diff_perfscore")},
    {METRIC_SPILLS, SCAN("base_spills", "diff_spills")},
};

static const char any_metric_sql[] = SCAN("base_metrics", "diff_metrics");

struct hit {
    int64_t id;
    unsigned shard;
    double key;   /* lower first; infinite if the row lacks the figure */
    char *method; /* only if it decides the order */
};

struct scan {
    const struct query *query;
    const char *metric_in_text; /* NULL if the metric has columns of its own */
    GArray *hits;
    uint64_t wanted;
    bool is_full; /* the first `wanted` hits are sorted, and a new one must beat the last */
};

/* NaN if it is unknown. */
static double read_figure(const struct scan *scan, sqlite3_stmt *row, enum column column)
{
    if (sqlite3_column_type(row, column) == SQLITE_NULL)
        return NAN;
    if (!scan->metric_in_text)
        return sqlite3_column_double(row, column);
    struct metrics metrics = {0};
    metrics_parse(&metrics, store_column(row, column));
    const struct figure *figure = metrics_find(&metrics, scan->metric_in_text);
    double value = figure ? fixed_to_double(figure->value) : NAN;
    metrics_fini(&metrics);
    return value;
}

/* From a base of zero it is huge, but still ranks by the amount. */
static double percent_moved(double base, double diff)
{
    return 100 * fabs(diff - base) / MAX(fabs(base), 1e-30);
}

bool query_takes_figures(const struct query *query, double base, double diff)
{
    return (query->direction != QUERY_WORSE || diff > base) &&
           (query->direction != QUERY_BETTER || diff < base) &&
           (query->least_delta <= 0 || fabs(diff - base) >= query->least_delta) &&
           (query->least_percent <= 0 || percent_moved(base, diff) >= query->least_percent);
}

static bool words_match(const struct query *query, sqlite3_stmt *row)
{
    enum status status;
    if (query->statuses && !(status_parse(store_column(row, COLUMN_STATUS), &status) &&
                             query->statuses & QUERY_STATUS(status)))
        return false;
    if (!query->method)
        return true;
    const char *method = store_column(row, COLUMN_METHOD);
    return (method && strcasestr(method, query->method)) ||
           g_str_equal(store_column(row, COLUMN_CONTEXT), query->method);
}

static double key_of(const struct query *query, double base, double diff)
{
    if (query->order >= QUERY_BY_METHOD)
        return 0;
    double size = query->order == QUERY_BY_DELTA     ? fabs(diff - base)
                  : query->order == QUERY_BY_PERCENT ? percent_moved(base, diff)
                                                     : base;
    if (isnan(size))
        return INFINITY;
    return query->reversed ? size : -size;
}

static int compare_hits(const void *left, const void *right, void *data)
{
    const struct hit *one = left;
    const struct hit *other = right;
    const struct query *query = data;
    if (one->key != other->key)
        return one->key < other->key ? -1 : 1;
    int order = g_strcmp0(one->method, other->method);
    if (order == 0)
        order = (one->shard > other->shard) - (one->shard < other->shard);
    if (order == 0)
        order = (one->id > other->id) - (one->id < other->id);
    return query->reversed && query->order >= QUERY_BY_METHOD ? -order : order;
}

static void cut_back(struct scan *scan)
{
    g_array_sort_with_data(scan->hits, compare_hits, (void *)scan->query);
    scan->is_full = scan->hits->len >= scan->wanted;
    if (scan->is_full)
        g_array_set_size(scan->hits, scan->wanted);
}

/* Whether the row matches. */
static bool offer(struct scan *scan, unsigned shard, sqlite3_stmt *row)
{
    const struct query *query = scan->query;
    if (!words_match(query, row))
        return false;
    double base = read_figure(scan, row, COLUMN_BASE);
    double diff = read_figure(scan, row, COLUMN_DIFF);
    if (!query_takes_figures(query, base, diff))
        return false;

    struct hit hit = {
        sqlite3_column_int64(row, COLUMN_ID),
        shard,
        key_of(query, base, diff),
        query->order == QUERY_BY_METHOD ? (char *)store_column(row, COLUMN_METHOD) : NULL,
    };
    if (scan->is_full &&
        compare_hits(&hit, &g_array_index(scan->hits, struct hit, scan->wanted - 1),
                     (void *)query) > 0)
        return true;
    hit.method = g_strdup(hit.method);
    g_array_append_val(scan->hits, hit);
    if (scan->hits->len >= 2 * scan->wanted + SPARE_HITS)
        cut_back(scan);
    return true;
}

static bool hand_over(struct store *store, const struct hit *hit, query_row_fn on_row, void *data,
                      GError **error)
{
    sqlite3_stmt *stored =
        store_query(store, "SELECT " RESULTS_ROW_COLUMNS " FROM rows WHERE id = ?", "i", hit->id);
    if (!store_next(store, stored))
        return store_check(store, error);
    struct row row;
    bool read = results_read_row(stored, 0, &row, error);
    sqlite3_reset(stored);
    read = read && on_row(hit->shard, &row, data, error);
    row_fini(&row);
    return read;
}

static const char *choose_sql(struct scan *scan)
{
    const char *metric = scan->query->metric ? scan->query->metric : METRIC_BYTES;
    for (size_t i = 0; i < G_N_ELEMENTS(metric_columns); i++)
        if (g_str_equal(metric_columns[i].metric, metric))
            return metric_columns[i].sql;
    scan->metric_in_text = metric;
    return any_metric_sql;
}

static bool takes_shard(const struct query *query, const struct plan *plan, unsigned shard)
{
    struct report_source source = plan_source_of(plan, shard);
    return (!query->target || g_str_equal(query->target, source.target)) &&
           (!query->collection || g_str_equal(query->collection, source.collection));
}

static void clear_hit(void *hit)
{
    g_free(((struct hit *)hit)->method);
}

bool query_run(struct store *store, const struct stored_run *run, const struct query *query,
               query_row_fn on_row, void *data, uint64_t *total, GError **error)
{
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    g_array_set_clear_func(hits, clear_hit);
    uint64_t limit = query->limit ? MIN(query->limit, UINT32_MAX) : UINT32_MAX;
    struct scan scan = {.query = query, .hits = hits};
    scan.wanted = MIN(query->offset, UINT32_MAX) + limit;

    *total = 0;
    const char *sql = choose_sql(&scan);
    for (unsigned shard = 0; shard < run->plan->shards->len; shard++) {
        if (!takes_shard(query, run->plan, shard))
            continue;
        sqlite3_stmt *row = store_query(store, sql, "sss", run->shards[shard].comparison.hex,
                                        query->pattern, query->pattern_part);
        while (store_next(store, row))
            *total += offer(&scan, shard, row);
    }
    if (!store_check(store, error))
        return false;
    cut_back(&scan);
    for (uint64_t i = query->offset; i < hits->len; i++)
        if (!hand_over(store, &g_array_index(hits, struct hit, i), on_row, data, error))
            return false;
    return true;
}

bool query_import(struct store *store, const struct stored_run *run, GError **error)
{
    for (unsigned shard = 0; shard < run->plan->shards->len; shard++) {
        const struct digest *file = &run->shards[shard].comparison;
        store_begin(store);
        bool added = !digest_is_set(file) || results_add_comparison(store, file, error);
        if (!store_commit(store, added ? error : NULL) || !added)
            return false;
    }
    return true;
}
