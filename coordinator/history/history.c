#include "coordinator/history/history.h"

#include <math.h>

#include "coordinator/history/trend.h"
#include "jit/model/name_matcher.h"

/* Both kinds of query give these columns, trend by trend and oldest first. Their parameters are
 * the series, target, collection and metric, and then a context and a JSON array of methods. */
enum column {
    COLUMN_TARGET,
    COLUMN_COLLECTION,
    COLUMN_CONTEXT,
    COLUMN_METHOD,
    COLUMN_TIER,
    COLUMN_METRIC,
    COLUMN_ESTIMATED, /* the columns up to here identify a trend */
    COLUMN_RUN,
    COLUMN_IS_FIRST, /* the series' first night, which may compare a JIT with itself */
    COLUMN_CONTEXTS,
    COLUMN_IMPROVED,
    COLUMN_REGRESSED,
    COLUMN_BASE,
    COLUMN_DIFF,
    COLUMN_LOGS,
    COLUMN_NOISE_SQUARED,
};

#define IN_PLACE "series = ?1 AND (?2 IS NULL OR target = ?2) AND (?3 IS NULL OR collection = ?3)"
#define OF_METRIC                                                                                  \
    "iif(?4 IS NULL, metric IN ('bytes', 'perfscore', 'spills', 'time_ns', 'allocation'), metric " \
    "= ?4)"

static const char totals_sql[] =
    "WITH chosen AS (SELECT * FROM nights JOIN history ON night = run"
    "  WHERE " IN_PLACE " AND " OF_METRIC ")"
    " SELECT target, collection, NULL, NULL, NULL, metric, estimated, run, follows = 0, contexts,"
    "  improved, regressed, base, diff, logs, noise_squared FROM chosen"
    " UNION ALL SELECT target, NULL, NULL, NULL, NULL, metric, estimated, run, follows = 0,"
    "  sum(contexts), sum(improved), sum(regressed), sum(base), sum(diff), sum(logs), "
    "sum(noise_squared)"
    "  FROM chosen WHERE ?3 IS NULL GROUP BY target, metric, estimated, run"
    " ORDER BY 1, 2, 6, 7, 8";

#define OF_SERIES "FROM nights JOIN method_history ON night = run WHERE " IN_PLACE
#define IS_NAMED "(context = ?5 OR method IN (SELECT value FROM json_each(?6)))"

static const char methods_sql[] =
    "WITH chosen AS (SELECT * " OF_SERIES " AND " IS_NAMED "),"
    " steps AS (SELECT *, 'bytes' AS metric, 0 AS estimated, base_bytes AS base,"
    "  diff_bytes AS diff FROM chosen"
    "  UNION ALL SELECT *, 'perfscore', perfscore_estimated, base_perfscore, diff_perfscore"
    "  FROM chosen"
    "  UNION ALL SELECT *, 'spills', spills_estimated, base_spills, diff_spills FROM chosen)"
    " SELECT target, collection, context,"
    "  last_value(method) OVER (PARTITION BY target, collection, context ORDER BY run"
    "   ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING),"
    "  tier, metric, estimated, run, 0, 1, diff < base, diff > base, base, diff, NULL, 0"
    " FROM steps WHERE " OF_METRIC " AND base NOTNULL AND diff NOTNULL ORDER BY 2, 3, 1, 6, 7, 8";

struct reader {
    json_t *trends;
    json_t *name;   /* of the last trend */
    json_t *points; /* that trend's points */
    struct trend trend;
    int64_t first_run; /* earlier points count towards the trend, but are not listed */
};

static json_t *text_at(sqlite3_stmt *row, int column)
{
    return json_from_string(store_column(row, column));
}

static json_t *integer_at(sqlite3_stmt *row, int column)
{
    return json_integer(sqlite3_column_int64(row, column));
}

json_t *history_list(struct store *store, GError **error)
{
    json_auto_t *list = json_array();
    sqlite3_stmt *row = store_query(store,
                                    "SELECT series, count(*), max(run), time_ms, timing_run"
                                    " FROM nights GROUP BY series ORDER BY series",
                                    "");
    while (store_next(store, row))
        json_array_append_new(list, json_pack("{so so so so so}", "name", text_at(row, 0), "nights",
                                              integer_at(row, 1), "last_run", integer_at(row, 2),
                                              "last_time_ms", integer_at(row, 3), "last_timing_run",
                                              integer_at(row, 4)));
    return store_check(store, error) ? json_incref(list) : NULL;
}

static json_t *read_nights(struct store *store, const struct history_query *query)
{
    json_t *nights = json_array();
    sqlite3_stmt *row = store_query(
        store,
        "SELECT * FROM (SELECT run, time_ms, jit, jit_version, title,"
        " EXISTS (SELECT 1 FROM runs WHERE id = run), options FROM nights WHERE series = ?"
        " ORDER BY run DESC LIMIT ?) ORDER BY run",
        "si", query->series, query->nights ? (int64_t)query->nights : INT64_MAX);
    while (store_next(store, row))
        json_array_append_new(
            nights, json_pack("{so so so so so sb so}", "run", integer_at(row, 0), "time_ms",
                              integer_at(row, 1), "jit", text_at(row, 2), "jit_version",
                              text_at(row, 3), "title", text_at(row, 4), "run_is_kept",
                              sqlite3_column_int(row, 5), "options", text_at(row, 6)));
    return nights;
}

static json_t *read_metrics(struct store *store, const char *series)
{
    json_t *metrics = json_array();
    sqlite3_stmt *row = store_query(store,
                                    "SELECT DISTINCT metric FROM nights JOIN history ON night = run"
                                    " WHERE series = ? ORDER BY metric",
                                    "s", series);
    while (store_next(store, row))
        json_array_append_new(metrics, text_at(row, 0));
    return metrics;
}

/* The night's change in percent; NaN from a base of zero. PerfScore uses the geomean, since one
 * method can dominate its sum. */
static double percent_at(sqlite3_stmt *row)
{
    double base = sqlite3_column_double(row, COLUMN_BASE);
    double diff = sqlite3_column_double(row, COLUMN_DIFF);
    if (g_str_equal(store_column(row, COLUMN_METRIC), METRIC_PERFSCORE) &&
        sqlite3_column_type(row, COLUMN_LOGS) != SQLITE_NULL)
        return 100 * expm1(sqlite3_column_double(row, COLUMN_LOGS) /
                           sqlite3_column_double(row, COLUMN_CONTEXTS));
    if (base == diff)
        return 0;
    return base > 0 ? 100 * (diff - base) / base : NAN;
}

static json_t *take_point(struct reader *reader, sqlite3_stmt *row)
{
    double base = sqlite3_column_double(row, COLUMN_BASE);
    double noise = 100 * sqrt(sqlite3_column_double(row, COLUMN_NOISE_SQUARED)) / MAX(base, 1);
    double least = store_column(row, COLUMN_CONTEXT) ? TREND_LEAST_METHOD_PERCENT
                                                     : MAX(TREND_LEAST_TOTAL_PERCENT, noise);
    double percent = percent_at(row);
    bool is_step = percent != 0 || !sqlite3_column_int(row, COLUMN_IS_FIRST);
    bool flagged = isnan(percent) || (is_step && trend_step(&reader->trend, percent, least));
    bool follows_gap = store_column(row, COLUMN_CONTEXT) &&
                       trend_follow(&reader->trend, base, sqlite3_column_double(row, COLUMN_DIFF));
    return json_pack(
        "{so so so so sf sf so sf sf sb sb}", "run", integer_at(row, COLUMN_RUN), "contexts",
        integer_at(row, COLUMN_CONTEXTS), "improved", integer_at(row, COLUMN_IMPROVED), "regressed",
        integer_at(row, COLUMN_REGRESSED), "base", base, "diff",
        sqlite3_column_double(row, COLUMN_DIFF), "percent",
        isnan(percent) ? json_null() : json_real(percent), "noise_percent", noise, "level",
        trend_level(&reader->trend), "flagged", flagged, "follows_gap", follows_gap);
}

static void take_row(struct reader *reader, sqlite3_stmt *row)
{
    static const char *const keys[] = {"target", "collection", "context",
                                       "method", "tier",       "metric"};
    json_t *name = json_pack("{sb}", "estimated", sqlite3_column_int(row, COLUMN_ESTIMATED));
    for (int column = 0; column < COLUMN_ESTIMATED; column++)
        json_object_set_new(name, keys[column], text_at(row, column));
    if (!json_equal(name, reader->name)) {
        reader->trend = (struct trend){0};
        reader->points = NULL;
    }
    json_decref(reader->name);
    reader->name = name;

    json_auto_t *point = take_point(reader, row);
    if (sqlite3_column_int64(row, COLUMN_RUN) < reader->first_run)
        return;
    if (!reader->points) {
        json_t *trend = json_copy(name);
        reader->points = json_array();
        json_object_set_new(trend, "points", reader->points);
        json_array_append_new(reader->trends, trend);
    }
    json_array_append(reader->points, point);
}

/* The methods that a query names, as arguments for IS_NAMED. */
struct named_methods {
    struct name_matcher *matcher;
    char *names;
    json_t *nearest; /* NULL unless nothing matches */
};

/* Fills by_match[i] with the names that match at least as well as i. Returns the best match. */
static enum name_match rate_methods(struct store *store, const struct history_query *query,
                                    struct name_matcher *matcher, json_t *by_match)
{
    enum name_match best = NAME_NONE;
    sqlite3_stmt *row =
        store_query(store, "SELECT method, max(context = ?4) " OF_SERIES " GROUP BY method", "ssss",
                    query->series, query->target, query->collection, name_matcher_text(matcher));
    while (store_next(store, row)) {
        const char *method = store_column(row, 0) ? store_column(row, 0) : "";
        enum name_match match = name_matcher_rate(matcher, text_of(method));
        for (enum name_match least = NAME_WORDS; least <= match; least++)
            json_array_append_new(json_array_get(by_match, least), json_from_string(method));
        best = MAX(best, sqlite3_column_int(row, 1) ? NAME_EXACT : match);
        if (best == NAME_NONE)
            name_matcher_offer(matcher, method);
    }
    return best;
}

/* Takes the partial matches too, unless a name is exact or they are too many. */
static bool find_methods(struct store *store, const struct history_query *query,
                         struct named_methods *named, GError **error)
{
    json_auto_t *by_match = json_array();
    for (enum name_match match = NAME_NONE; match <= NAME_EXACT; match++)
        json_array_append_new(by_match, json_array());
    enum name_match best = rate_methods(store, query, named->matcher, by_match);
    if (best == NAME_NONE) {
        g_auto(GStrv) nearest = name_matcher_nearest(named->matcher);
        named->nearest = json_from_strv(nearest);
    }
    enum name_match least = best == NAME_EXACT ? best : name_match_least(best);
    int64_t count;
    do {
        g_free(named->names);
        named->names = json_to_text(json_array_get(by_match, least));
        count = store_integer(
            store, "SELECT count(DISTINCT collection || context) " OF_SERIES " AND " IS_NAMED,
            "ssssss", query->series, query->target, query->collection, NULL,
            name_matcher_text(named->matcher), named->names);
    } while (count > HISTORY_METHODS_MAX && ++least <= best);
    return count <= HISTORY_METHODS_MAX ||
           error_input(error,
                       "%" G_GINT64_FORMAT " contexts match '%s', and at most %d are shown; give "
                       "more of the name, a context or a collection",
                       count, query->method, HISTORY_METHODS_MAX);
}

static json_t *read_history(struct store *store, const struct history_query *query,
                            struct named_methods *named, GError **error)
{
    json_auto_t *nights = read_nights(store, query);
    if (!store_check(store, error) || (query->method && !find_methods(store, query, named, error)))
        return NULL;
    if (json_array_size(nights) == 0) {
        error_input(error, "there is no series '%s'; 'jitfarm history' lists those there are",
                    query->series);
        return NULL;
    }
    struct reader reader = {
        .trends = json_array(),
        .first_run = json_integer_value(json_object_get(json_array_get(nights, 0), "run")),
    };
    sqlite3_stmt *row = store_query(store, query->method ? methods_sql : totals_sql,
                                    query->method ? "ssssss" : "ssss", query->series, query->target,
                                    query->collection, query->metric,
                                    name_matcher_text(named->matcher), named->names);
    while (store_next(store, row))
        take_row(&reader, row);
    json_decref(reader.name);
    json_auto_t *history = json_pack(
        "{so sO so so sO*}", "series", json_from_string(query->series), "nights", nights, "metrics",
        read_metrics(store, query->series), "trends", reader.trends, "nearest", named->nearest);
    return store_check(store, error) ? json_incref(history) : NULL;
}

json_t *history_read(struct store *store, const struct history_query *query, GError **error)
{
    g_autoptr(name_matcher_handle) matcher = name_matcher_new(query->method ? query->method : "");
    struct named_methods named = {.matcher = matcher};
    json_t *history = read_history(store, query, &named, error);
    g_free(named.names);
    json_decref(named.nearest);
    return history;
}

json_t *history_of_state(const char *state_folder, const struct history_query *query,
                         GError **error)
{
    struct store *store = store_open_to_read(state_folder, error);
    if (!store)
        return NULL;
    json_t *answer = query->series ? history_read(store, query, error) : history_list(store, error);
    store_close(store);
    return answer;
}
