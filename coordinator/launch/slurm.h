/* A worker group that is a Slurm job array, one worker to a job. */
#pragma once

#include "coordinator/launch/worker_group.h"

/* Everything that this points to must outlive the worker group. */
struct slurm_config {
    const char *listen; /* an IP address; NULL for all, and workers then use our host name */
    unsigned size;      /* the number of jobs; 0 to choose by the run's size */
    const char *const *sbatch_arguments;
    const char *const *worker_flags;
    void (*on_note)(const char *line); /* shows a status line to the user */
};

struct worker_group *slurm_workers_new(const struct slurm_config *config);

/* What --cpus-per-task says, or 1. A job's worker does that many tasks at once. */
unsigned slurm_cpus_per_job(const char *const *sbatch_arguments);
/* How many jobs to submit for a new run: never more than can be busy at once. */
unsigned slurm_array_size(const struct run_progress *progress, unsigned wanted, unsigned cpus);
