/* A kind of run: which steps a shard needs, and how to read its result. Its jobs are in
 * worker/jobs/ and its views in dashboards/kinds/, under the same name. */
#pragma once

#include "coordinator/store/runs.h"

#define STEP_FILES_MAX 4
/* The name of a step that does a whole shard. It is stored, and is in the timeline's JSON. */
#define STEP_WHOLE_SHARD "joint"

/* One task for one shard. */
struct step {
    const char *name; /* a literal, unique among the shard's steps */
    json_t *job;
    unsigned engine_runs; /* how many sides it compiles or runs, for its cost */
    bool measures_cost;   /* its time is what one side of the shard takes */
    bool needs_machine;   /* no other task may run on its machine meanwhile */
    enum side side;       /* whose JIT must be able to run on the worker, if it compiles */
    /* The keys of the job's result that name files, and the names that the shard keeps them by. */
    struct {
        const char *key;
        const char *name;
    } files[STEP_FILES_MAX];
    bool ends_in_choice; /* the result has just one of the last two files, and is not cacheable */
    bool is_cacheable;
    /* A task that does more, whose result serves instead if it is cached. May be unset. */
    struct digest wider_key;
    /* Whether a file that was cached without a check may be used. NULL if any may. */
    bool (*is_sound)(GBytes *file);
};

enum series_role {
    SERIES_NONE,
    SERIES_NIGHT,      /* a run is a night of its series */
    SERIES_BENCHMARKS, /* a run is a night, whose figures are times and allocations */
    SERIES_COSTS,      /* a run adds costs to the night that it follows */
};

struct run_kind {
    const char *name; /* it is stored in plans */
    const char *note; /* for its reports; may be NULL */
    bool has_base;    /* otherwise the diff is its only side */
    bool reproduces_without_listings;
    enum series_role series_role;
    bool (*suits)(const struct engine *engine);             /* NULL if any does */
    bool (*check)(const struct plan *plan, GError **error); /* of a submitted plan; may be NULL */

    /* Appends a struct step for each step that can start now and has no result yet. */
    void (*next_steps)(const struct plan *plan, unsigned number, const struct stored_shard *shard,
                       GArray *steps);
    const char *final_result; /* the name of the result that finishes a shard */
    /* Gives that result as rows and sums, which queries, gates and CSV files read, in the form of
     * protocol/results/comparison.h. NULL if it has that form already. */
    GBytes *(*tabulate)(GBytes *result, GError **error);
};

extern const struct run_kind diff_kind, binary_kind, replay_kind, timing_kind, screened_kind,
    bench_kind;

/* An ERROR_INPUT if this program has no such kind, or the plan lacks what its kind needs. */
bool run_kind_check(const struct plan *plan, GError **error);
/* A plan that fails that check reads as a diff. */
const struct run_kind *run_kind_of(const struct plan *plan);

/* The table of a shard that has a final result. */
GBytes *run_kind_read_table(const struct stored_run *run, unsigned shard, GError **error);

/* For the kinds: a job that has both sides' toolchains and inputs, and the plan's methods. */
json_t *run_kind_job_of_both(const struct plan *plan, unsigned number);
/* And one that has a single side's. */
json_t *run_kind_job_of_side(const char *job_kind, const struct plan *plan, unsigned number,
                             enum side side);
/* The step in which one side compiles a whole shard, to be kept under the name `result`. */
struct step diff_kind_compile_step(const struct plan *plan, unsigned number, enum side side,
                                   const char *result);
