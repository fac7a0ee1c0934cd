/* Filters and ranks the rows of a stored run that are not `same`. */
#pragma once

#include "coordinator/store/runs.h"

/* Every metric is a cost, so a rise is worse. */
enum query_direction {
    QUERY_EITHER, /* no filter */
    QUERY_WORSE,
    QUERY_BETTER,
};

/* Unsure estimates come after the others, rows that lack the figure come last, and ties keep the
 * order of contexts.csv. */
enum query_order {
    QUERY_BY_DELTA,   /* the largest change first, whichever its sign */
    QUERY_BY_PERCENT, /* the same, relative to the base */
    QUERY_BY_BASE,    /* the largest base figure first */
    QUERY_BY_METHOD,  /* in byte order */
    QUERY_BY_PLACE,   /* as in contexts.csv */
};

/* A report counts a metric's printed figures and its sure estimates apart, and nothing else. */
enum query_figures {
    QUERY_ANY_FIGURES, /* no filter */
    QUERY_PRINTED,
    QUERY_ESTIMATED,
};

#define QUERY_STATUS(status) (1U << (status))

/* It owns nothing. A zeroed query matches every row, ordered by the change in code size. */
struct query {
    const char *method; /* a name for jit/model/name_matcher.h, or a whole context */
    const char *target; /* an exact match, like the next three */
    const char *collection;
    const char *tier;
    const char *pattern;
    const char *pattern_part; /* part of a pattern, ignoring case */
    unsigned statuses;        /* a set of QUERY_STATUS(); 0 for all */
    const char *metric;       /* NULL for bytes */
    enum query_direction direction;
    double least_delta; /* the metric moved at least this far, either way */
    double least_percent;
    enum query_figures figures;
    unsigned bucket;         /* from 1, the metric's bucket in a distribution; 0 for any */
    const char *sort_metric; /* NULL for `metric` */
    enum query_order order;
    bool reversed;
    uint64_t offset;
    uint64_t limit; /* 0 for no limit */
};

/* These read "worse" or "better"; "delta", "percent", "base", "method" or "place"; and statuses
 * with commas between them. NULL changes nothing. */
bool query_parse_direction(struct query *query, const char *text, GError **error);
bool query_parse_order(struct query *query, const char *text, GError **error);
bool query_parse_statuses(struct query *query, const char *text, GError **error);
/* These read "printed" or "estimated", and the index of a bucket. */
bool query_parse_figures(struct query *query, const char *text, GError **error);
bool query_parse_bucket(struct query *query, const char *text, GError **error);
/* "16" or "2.5%". */
bool query_parse_least(struct query *query, const char *text, GError **error);

/* Whether a base and a diff figure pass the query's direction and thresholds. */
bool query_takes_figures(const struct query *query, double base, double diff);

/* False, with *error set, stops the query. */
typedef bool (*query_row_fn)(unsigned shard, const struct row *row, void *data, GError **error);

/* Calls `on_row` in order for the matching rows within the offset and limit, and sets *total to the
 * number of all matches. plan_source_of() describes a shard. An unfinished run gives the rows that
 * it has so far. */
bool query_run(struct store *store, const struct stored_run *run, const struct query *query,
               query_row_fn on_row, void *data, uint64_t *total, GError **error);

/* For a query with a method that found nothing. The list is empty if some name does match. */
GStrv query_nearest_names(struct store *store, const struct stored_run *run,
                          const struct query *query, GError **error);

/* Imports a remote run's rows into the local store, so that it can be queried. Its results must
 * already be among the local blobs. */
bool query_import(struct store *store, const struct stored_run *run, GError **error);

/* Checks that some context of the run has the metric, unless that is NULL. The error is an
 * ERROR_INPUT that lists the choices. */
bool query_check_metric(const struct stored_run *run, const char *metric, GError **error);
