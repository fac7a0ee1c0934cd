/* The steps that take a shard from a plan to a comparison, as tasks. */
#pragma once

#include "coordinator/scheduler/task.h"
#include "coordinator/store/runs.h"

enum step {
    STEP_BASE = SIDE_BASE,
    STEP_DIFF = SIDE_DIFF,
    STEP_COMPARE,
    STEP_JOINT, /* all three on one worker */
};

const char *step_name(enum step step);

/* Names what a step's cost and its worker's cache depend on. */
struct digest step_data(const struct plan *plan, unsigned shard);

/* Whether the step's result may be taken from the cache, and put there. */
bool step_is_cacheable(const struct plan *plan, enum step step);

/* All but the cost. End it with step_task_fini(). */
struct task step_task(const struct stored_run *run, unsigned shard, enum step step);
void step_task_fini(struct task *task);
