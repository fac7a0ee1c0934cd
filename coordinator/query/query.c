#include "coordinator/query/query.h"

#include <math.h>

#include "base/scan.h"
#include "coordinator/kinds/kind.h"
#include "coordinator/store/results.h"
#include "coordinator/store/row_keys.h"
#include "dashboards/report/distribution.h"
#include "jit/model/name_matcher.h"

/* The hits are sorted and trimmed whenever they exceed twice the number wanted by this many. */
#define SPARE_HITS 1024

struct hit {
    int64_t id;
    unsigned shard;
    double key;   /* lower first; infinite if the row lacks the figure */
    char *method; /* only if it decides the order */
};

struct scanned_metric {
    const char *name;
    int index; /* in row_key_metrics; -1 if it has none */
};

/* A row's figures for one metric. A missing one is NaN. */
struct reading {
    double figures[SIDE_COUNT];
    bool is_unsure;
    unsigned estimates; /* how many of them are; only read_stored() counts them */
};

struct scan {
    const struct query *query;
    struct scanned_metric filtered, sorted;
    struct name_matcher *matcher; /* NULL without a method */
    enum name_match least_match;
    enum name_match best_match; /* of any row, whatever the other filters say */
    char *pattern_part;         /* in lower case */
    struct row_keys keys;       /* of the current shard */
    GString *folded;
    GArray *hits;
    uint64_t wanted;
    bool is_full; /* the first `wanted` hits are sorted, and a new one must beat the last */
};

/* A row of the current shard. A text that the query does not need is "". */
struct visited {
    unsigned shard;
    struct row_key key;
    struct text texts[ROW_COLUMN_COUNT];
};

static struct reading read_stored(struct store *store, const char *metric, int64_t id)
{
    sqlite3_stmt *row =
        store_query(store, "SELECT base_metrics, diff_metrics FROM rows WHERE id = ?", "i", id);
    struct reading reading = {.figures = {NAN, NAN}};
    while (store_next(store, row))
        FOR_EACH_SIDE (side) {
            struct metrics metrics = {0};
            if (store_column(row, side) && !metrics_parse(&metrics, store_column(row, side)))
                store_note_status(store, SQLITE_CORRUPT);
            const struct figure *figure = metrics_find(&metrics, metric);
            reading.figures[side] = figure ? fixed_to_double(figure->value) : NAN;
            reading.is_unsure |= figure && figure->unsure;
            reading.estimates += figure && figure->estimated;
            metrics_fini(&metrics);
        }
    return reading;
}

static struct reading read_metric(struct store *store, const struct scanned_metric *metric,
                                  const struct row_key *key)
{
    if (metric->index < 0)
        return read_stored(store, metric->name, key->id);
    const double *figures = key->figures[metric->index];
    return (struct reading){.figures = {figures[SIDE_BASE], figures[SIDE_DIFF]},
                            .is_unsure = key->unsure & 1U << metric->index};
}

static bool is_in_bucket(const char *metric, const double figures[SIDE_COUNT], unsigned bucket)
{
    if (isnan(figures[SIDE_DIFF] - figures[SIDE_BASE]) || figures[SIDE_DIFF] == figures[SIDE_BASE])
        return false;
    unsigned headline =
        headline_of(g_str_equal(metric, METRIC_SPILLS) ? HEADLINE_SPILLS : HEADLINE_SIZE, false);
    struct pair pair = {true, fixed_from_double(figures[SIDE_BASE]),
                        fixed_from_double(figures[SIDE_DIFF])};
    return distribution_bucket(headline, pair) == bucket;
}

static bool figures_match(const struct scan *scan, struct store *store, const struct row_key *key)
{
    const struct query *query = scan->query;
    const char *metric = scan->filtered.name;
    struct reading reading = read_metric(store, &scan->filtered, key);
    if (!query_takes_figures(query, reading.figures[SIDE_BASE], reading.figures[SIDE_DIFF]) ||
        (query->bucket && !is_in_bucket(metric, reading.figures, query->bucket - 1)))
        return false;
    if (query->figures == QUERY_ANY_FIGURES)
        return true;
    if (reading.is_unsure || isnan(reading.figures[SIDE_DIFF] - reading.figures[SIDE_BASE]))
        return false;
    /* Sizes are never estimated, which spares the commonest query the slow read. */
    unsigned estimates =
        g_str_equal(metric, METRIC_BYTES) ? 0 : read_stored(store, metric, key->id).estimates;
    return estimates == (query->figures == QUERY_ESTIMATED ? SIDE_COUNT : 0);
}

static bool has_tier(struct store *store, int64_t id, const char *tier)
{
    sqlite3_stmt *row = store_query(
        store, "SELECT 1 FROM rows WHERE id = ? AND tier = ? COLLATE NOCASE", "is", id, tier);
    bool is_found = false;
    while (store_next(store, row))
        is_found = true;
    return is_found;
}

/* The size of the change in percent. From a base of zero it is huge, but still ordered by the
 * amount. */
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

static bool name_matches(struct scan *scan, const struct visited *row)
{
    enum name_match match =
        text_equals(row->texts[ROW_COLUMN_CONTEXTS], name_matcher_text(scan->matcher))
            ? NAME_EXACT
            : name_matcher_rate(scan->matcher, row->texts[ROW_COLUMN_METHODS]);
    scan->best_match = MAX(scan->best_match, match);
    return match >= scan->least_match;
}

static bool words_match(struct scan *scan, const struct visited *row)
{
    const struct query *query = scan->query;
    struct text pattern = row->texts[ROW_COLUMN_PATTERNS];
    return (!query->method || name_matches(scan, row)) &&
           (!query->statuses || query->statuses & QUERY_STATUS(row->key.status % STATUS_COUNT)) &&
           (!query->pattern || text_equals(pattern, query->pattern)) &&
           (!query->pattern_part || strstr(scan_fold(scan->folded, pattern), scan->pattern_part));
}

static double key_of(const struct query *query, double base, double diff, bool is_unsure)
{
    if (query->order >= QUERY_BY_METHOD)
        return 0;
    double size = query->order == QUERY_BY_DELTA     ? fabs(diff - base)
                  : query->order == QUERY_BY_PERCENT ? percent_moved(base, diff)
                                                     : base;
    if (isnan(size))
        return INFINITY;
    if (is_unsure && query->order != QUERY_BY_BASE)
        return G_MAXDOUBLE;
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

/* Keeps the row if it matches and may rank high enough. Returns whether it matches. */
static bool offer(struct scan *scan, struct store *store, const struct visited *row)
{
    const struct query *query = scan->query;
    if (!words_match(scan, row) || !figures_match(scan, store, &row->key) ||
        (query->tier && !has_tier(store, row->key.id, query->tier)))
        return false;

    struct reading sorted = read_metric(store, &scan->sorted, &row->key);
    struct hit hit = {
        row->key.id,
        row->shard,
        key_of(query, sorted.figures[SIDE_BASE], sorted.figures[SIDE_DIFF], sorted.is_unsure),
        query->order == QUERY_BY_METHOD ? (char *)row->texts[ROW_COLUMN_METHODS].data : NULL,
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

static bool needs_column(const struct query *query, enum row_column column)
{
    if (column == ROW_COLUMN_PATTERNS)
        return query->pattern || query->pattern_part;
    return column == ROW_COLUMN_KEYS || query->method ||
           (column == ROW_COLUMN_METHODS && query->order == QUERY_BY_METHOD);
}

/* Returns how many of its rows match. */
static uint64_t scan_shard(struct scan *scan, struct store *store, unsigned shard,
                           const struct digest *comparison)
{
    GString **columns = scan->keys.columns;
    for (enum row_column column = 0; column < ROW_COLUMN_COUNT; column++)
        if (needs_column(scan->query, column))
            row_keys_load(store, comparison, column, &scan->keys);

    uint64_t matches = 0;
    size_t offsets[ROW_COLUMN_COUNT] = {0};
    struct visited row = {.shard = shard};
    for (size_t i = 0; i < columns[ROW_COLUMN_KEYS]->len / sizeof row.key; i++) {
        memcpy(&row.key, columns[ROW_COLUMN_KEYS]->str + i * sizeof row.key, sizeof row.key);
        for (enum row_column column = ROW_COLUMN_METHODS; column < ROW_COLUMN_COUNT; column++) {
            bool has_more = offsets[column] < columns[column]->len;
            row.texts[column] = text_of(has_more ? columns[column]->str + offsets[column] : "");
            offsets[column] += row.texts[column].length + 1;
        }
        matches += offer(scan, store, &row);
    }
    return matches;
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

static struct scanned_metric scanned_metric_of(const char *name)
{
    struct scanned_metric metric = {name ? name : METRIC_BYTES, -1};
    for (int i = 0; i < ROW_KEY_METRICS; i++)
        if (g_str_equal(row_key_metrics[i], metric.name))
            metric.index = i;
    return metric;
}

static bool takes_shard(const struct query *query, const struct plan *plan, unsigned shard)
{
    struct report_source source = plan_source_of(plan, shard);
    return (!query->target || g_str_equal(query->target, source.target)) &&
           (!query->collection || g_str_equal(query->collection, source.collection));
}

static uint64_t scan_run(struct scan *scan, struct store *store, const struct stored_run *run)
{
    uint64_t matches = 0;
    for (unsigned shard = 0; shard < run->plan->shards->len; shard++)
        if (takes_shard(scan->query, run->plan, shard))
            matches += scan_shard(scan, store, shard, &run->shards[shard].final);
    return matches;
}

GStrv query_nearest_names(struct store *store, const struct stored_run *run,
                          const struct query *query, GError **error)
{
    g_autoptr(name_matcher_handle) matcher = name_matcher_new(query->method);
    struct row_keys keys;
    row_keys_init(&keys);
    const GString *names = keys.columns[ROW_COLUMN_METHODS];
    bool is_found = false;
    for (unsigned shard = 0; shard < run->plan->shards->len && !is_found; shard++) {
        if (!takes_shard(query, run->plan, shard))
            continue;
        row_keys_load(store, &run->shards[shard].final, ROW_COLUMN_METHODS, &keys);
        for (const char *name = names->str; name < names->str + names->len;
             name += strlen(name) + 1) {
            is_found |= name_matcher_rate(matcher, text_of(name)) > NAME_NONE;
            name_matcher_offer(matcher, name);
        }
    }
    row_keys_fini(&keys);
    if (!store_check(store, error))
        return NULL;
    return is_found ? g_new0(char *, 1) : name_matcher_nearest(matcher);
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
    g_autoptr(name_matcher_handle) matcher = query->method ? name_matcher_new(query->method) : NULL;
    g_autofree char *part = query->pattern_part ? g_ascii_strdown(query->pattern_part, -1) : NULL;
    g_autoptr(GString) folded = g_string_new(NULL);
    struct scan scan = {
        .query = query,
        .filtered = scanned_metric_of(query->metric),
        .sorted = scanned_metric_of(query->sort_metric ? query->sort_metric : query->metric),
        .matcher = matcher,
        .least_match = NAME_PART,
        .pattern_part = part,
        .folded = folded,
        .hits = hits,
        .wanted = MIN(query->offset, UINT32_MAX) + limit};

    row_keys_init(&scan.keys);
    *total = scan_run(&scan, store, run);
    if (scan.best_match > NAME_NONE && scan.best_match < scan.least_match) {
        scan.least_match = name_match_least(scan.best_match);
        *total = scan_run(&scan, store, run);
    }
    row_keys_fini(&scan.keys);
    if (!store_check(store, error))
        return false;
    cut_back(&scan);
    for (uint64_t i = query->offset; i < hits->len; i++)
        if (!hand_over(store, &g_array_index(hits, struct hit, i), on_row, data, error))
            return false;
    return true;
}

static bool import_shard(struct store *store, const struct stored_run *run, unsigned shard,
                         GError **error)
{
    GBytes *table = run_kind_read_table(run, shard, error);
    struct result_rows *rows =
        table ? results_read_rows(store, &run->shards[shard].final, table, error) : NULL;
    if (!rows)
        return false;
    store_begin(store);
    results_add_rows(store, rows);
    result_rows_free(rows);
    return store_commit(store, error);
}

bool query_import(struct store *store, const struct stored_run *run, GError **error)
{
    for (unsigned shard = 0; shard < run->plan->shards->len; shard++)
        if (digest_is_set(&run->shards[shard].final) && !import_shard(store, run, shard, error))
            return false;
    return true;
}
