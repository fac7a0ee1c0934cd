/* Finds, for each regression of a run, the first JIT of a list that has it. Each probe is a run
 * of its own: one JIT against the first run's base, over the shards that some search needs. */
#pragma once

#include "coordinator/client/bisection.h"
#include "coordinator/client/client.h"
#include "coordinator/planning/planner.h"
#include "coordinator/query/query.h"

#define BISECT_JITS_MAX 10000
/* Regressions times JITs. */
#define BISECT_RESULTS_MAX 20000000

struct bisect_jit {
    char *text; /* as the user wrote it */
    char *side;
    GStrv options;
    int64_t run; /* its last probe; 0 if it needed none */
};

struct bisect_suspect {
    unsigned shard;
    char *context;
    char *method;
    bool is_failure; /* what is sought is the first JIT that fails on it */
    bool estimated;
    fixed figures[SIDE_COUNT];    /* in the first run */
    struct probe_result *results; /* one for each JIT */
    struct bisection search;
    unsigned compiles; /* those that its own search asked for */
};

struct bisect {
    const struct stored_run *run;
    const struct query *query; /* its metric and least change say what is bad */
    const char *engine;        /* for bare libraries; NULL for the run's */
    bool tries_every_jit;
    GPtrArray *jits;     /* of struct bisect_jit */
    GPtrArray *suspects; /* of struct bisect_suspect, in the order of their rows */
    unsigned compiles;   /* of one shard by one JIT */
};

/* The run and the query must outlive it. */
struct bisect *bisect_new(const struct stored_run *run, const struct query *query);
void bisect_free(struct bisect *bisect);

/* `text` is a side, and then any K=V options, with spaces between. Add all the JITs first. */
bool bisect_add_jit(struct bisect *bisect, const char *text, GError **error);
/* A query_row_fn, whose data is the bisect. It passes over a row that is no regression. */
bool bisect_add_row(unsigned shard, const struct row *row, void *data, GError **error);

/* Runs probes until every search is done. It is an error if a probe is not complete. */
bool bisect_search(struct bisect *bisect, const struct client *client, GError **error);

/* docs/hunts.md describes it. */
json_t *bisect_to_json(const struct bisect *bisect);
