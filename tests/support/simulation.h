/* The real scheduler on a simulated farm: a fake clock, seeded chance, and workers that behave as
 * the lease loop does. It aborts if a task ends twice or goes to the wrong host. */
#pragma once

#include "coordinator/scheduler/scheduler.h"

/* Two compile tasks and, once both are in, a comparison. */
struct simulated_shard {
    uint64_t compile_ms;
    uint64_t compare_ms;
    const char *host; /* NULL for any */
    bool is_poison;   /* its compiles fail everywhere */
};

/* Chances are from 0 to 1. */
struct simulation_config {
    uint32_t seed;
    unsigned worker_count;
    const char *const *hosts; /* dealt to workers in turn; NULL for one host */
    double speed_spread;      /* speeds are even over 1 - this to 1 + this */
    double cost_error;        /* a true time is off its stated cost by up to this fraction */
    unsigned broken_count;    /* the last workers fail every task at once */
    uint64_t lease_ms;
    bool reissue_stragglers;
    double loss_chance;   /* for each message */
    double repeat_chance; /* likewise */
    double late_chance;   /* likewise, by up to two leases */
    double death_chance;  /* for each task taken; another worker joins later */
    double freeze_chance; /* likewise, for up to three leases */
};

struct simulation_result {
    unsigned finished_shards;
    unsigned failed_tasks;
    unsigned failed_sound_tasks; /* those that were not poison */
    uint64_t elapsed_ms;
    /* The longer of all stated work over all speed, and one shard on the fastest worker. */
    uint64_t ideal_ms;
    unsigned fetches; /* how often a worker took a shard whose data it lacked */
    uint64_t reissues;
};

struct simulation;

struct simulation *simulation_new(const struct simulation_config *config);
void simulation_free(struct simulation *simulation);

/* Idles for a lease, then runs until every task has ended. The workers and their caches carry over
 * to the next run. */
struct simulation_result simulation_run(struct simulation *simulation,
                                        const struct simulated_shard *shards, unsigned count);
