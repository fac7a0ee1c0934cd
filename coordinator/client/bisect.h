/* Finds, for each regression of a run, the first JIT in a list that has it. A probe is a run that
 * compares one of those JITs with the original run's base, on the shards that some search needs. */
#pragma once

#include "coordinator/client/bisection.h"
#include "coordinator/client/client.h"
#include "coordinator/planning/planner.h"
#include "coordinator/query/query.h"

#define BISECT_JITS_MAX 10000
/* The limit on the number of regressions times the number of JITs. */
#define BISECT_RESULTS_MAX 20000000

struct bisect_jit {
    char *text; /* as the user wrote it */
    char *side;
    GStrv options;
    int64_t run; /* the run that last probed it; 0 if none did */
};

struct bisect_suspect {
    unsigned shard;
    char *context;
    char *method;
    bool is_failure; /* search for the first JIT that fails on this context */
    bool estimated;
    fixed figures[SIDE_COUNT];    /* in the original run */
    struct probe_result *results; /* one for each JIT */
    struct bisection search;
    unsigned compiles; /* how many probes this context's own search asked for */
};

struct bisect {
    const struct stored_run *run;
    const struct query *query; /* its metric and threshold define a regression */
    const char *engine;        /* the engine for a bare JIT library; NULL for the run's */
    bool tries_every_jit;
    GPtrArray *jits;     /* of struct bisect_jit */
    GPtrArray *suspects; /* of struct bisect_suspect, in the order of their rows */
    unsigned compiles;   /* the total, counting one for each shard and JIT */
};

/* The run and the query must outlive the bisect. */
struct bisect *bisect_new(const struct stored_run *run, const struct query *query);
void bisect_free(struct bisect *bisect);

/* `text` is a side, and then any K=V options, with spaces between. Add all the JITs first. */
bool bisect_add_jit(struct bisect *bisect, const char *text, GError **error);
/* A query_row_fn whose data is the bisect. Rows that are not regressions are ignored. */
bool bisect_add_row(unsigned shard, const struct row *row, void *data, GError **error);

/* Runs probes until every search is done. It is an error if a probe is not complete. */
bool bisect_search(struct bisect *bisect, const struct client *client, GError **error);

/* docs/hunts.md describes the JSON. */
json_t *bisect_to_json(const struct bisect *bisect);
