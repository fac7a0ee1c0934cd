/* A step of a shard as a task for the dispatcher. */
#pragma once

#include "coordinator/kinds/kind.h"
#include "coordinator/scheduler/task.h"

/* The struct step that the shard needs now. None may be taken from the cache if the plan says so.
 */
GArray *step_list_next(const struct stored_run *run, unsigned shard);

/* Names what a step's cost and its worker's cache depend on. */
struct digest step_data(const struct plan *plan, unsigned shard, const struct step *step);

/* All but the cost. End it with step_task_fini(). */
struct task step_task(const struct stored_run *run, unsigned shard, const struct step *step);
void step_task_fini(struct task *task);
