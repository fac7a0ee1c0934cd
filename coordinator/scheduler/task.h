/* The unit of work: one side's compile of a shard, or one comparison. */
#pragma once

#include "protocol/plan/plan.h"

#define PRIORITY_COUNT (PLAN_PULL_REQUEST + 1)

/* Whoever is given one to keep copies all of it. */
struct task {
    struct digest key;  /* adding a key again only raises its priority */
    const char *job;    /* JSON for job_run() */
    const char *label;  /* for logs and the timeline: "run 3 shard 17 base System.Linq.dll" */
    const char *host;   /* the platform its engine needs ("linux-x64"), or NULL for any */
    struct digest data; /* its bulky input: a worker that has held it is preferred */
    uint64_t cost_ms;
    enum plan_priority priority;
    int64_t run;         /* within a priority, the lowest number is served first */
    bool needs_machine;  /* no other task runs on its machine meanwhile, and it is not reissued */
    bool finishes_shard; /* it goes ahead of its run's other tasks, so that results come early */
};

/* The copy is one allocation, for g_free(). Its host is interned. */
struct task *task_copy(const struct task *task);
