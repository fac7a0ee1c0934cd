/* How far a run has come. */
#pragma once

#include "coordinator/store/runs.h"
#include "protocol/results/summary.h"

#define PROGRESS_TARGETS_MAX 8

/* What the finished shards of one target add up to. */
struct running_total {
    const struct target *target; /* NULL past the last */
    uint64_t compared;
    uint64_t with_diffs;
    uint64_t failed;
    int64_t bytes_delta;
};

struct run_progress {
    enum run_state state;
    unsigned shards_total;
    unsigned shards_done;
    unsigned compiles_cached; /* sides of shards that needed no engine */
    uint64_t contexts_compiled;
    /* The expected engine time of the compiles that were not cached, and of those now done. */
    uint64_t work_total_ms;
    uint64_t work_done_ms;
    uint64_t work_done_at_ms; /* the run's age when work_done_ms last grew */
    uint64_t age_ms;
    struct running_total totals[PROGRESS_TARGETS_MAX]; /* as the targets first had a result */
};

/* `workers` matters only until the first compile ends. False if there is no estimate yet. */
bool run_progress_time_left(const struct run_progress *progress, unsigned workers,
                            uint64_t *left_ms);

void run_progress_add_totals(struct run_progress *progress, const struct target *target,
                             const struct summary *summary);
