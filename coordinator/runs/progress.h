/* How far a run has come. */
#pragma once

#include "coordinator/store/runs.h"
#include "protocol/results/summary.h"

#define PROGRESS_TARGETS_MAX 8
#define PROGRESS_HOSTS_MAX 4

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
    uint64_t work_longest_ms; /* of one task */
    uint64_t work_done_at_ms; /* the run's age when work_done_ms last grew */
    uint64_t age_ms;
    uint64_t last_end_ms; /* its age when its latest task ended */
    uint64_t waited_ms;   /* the part of that in which no worker had a task of it */
    const char *hosts[PROGRESS_HOSTS_MAX + 1]; /* the platforms that it needs, and then NULL */
    char waiting[128];                         /* why no worker is at work for it; or "" */
    struct running_total totals[PROGRESS_TARGETS_MAX]; /* as the targets first had a result */
};

void run_progress_set_hosts(struct run_progress *progress, const struct plan *plan);
/* Notes a task that ended when the run was `age_ms` old. */
void run_progress_note_task(struct run_progress *progress, uint64_t age_ms, uint64_t elapsed_ms);
/* How long workers had been at work for it when work_done_ms last grew. */
uint64_t run_progress_worked_ms(const struct run_progress *progress);

/* `workers` matters only until the first compile ends. False if there is no estimate yet. */
bool run_progress_time_left(const struct run_progress *progress, unsigned workers,
                            uint64_t *left_ms);

void run_progress_add_totals(struct run_progress *progress, const struct target *target,
                             const struct summary *summary);
