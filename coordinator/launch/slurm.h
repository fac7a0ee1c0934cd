/* A worker group that is a Slurm job array, one worker to a job. */
#pragma once

#include "coordinator/launch/worker_group.h"

/* What it points to must outlast the worker group. */
struct slurm_config {
    const char *listen; /* an IP address; NULL for all, with this machine's name for the nodes */
    unsigned size;      /* 0 to suit the run */
    const char *const *sbatch_arguments;
    const char *const *worker_flags;
    void (*on_note)(const char *line); /* news for the user */
};

struct worker_group *slurm_workers_new(const struct slurm_config *config);

/* The jobs for a run that has just begun: never more than can be busy at once. */
unsigned slurm_array_size(const struct run_progress *progress, unsigned wanted);
