/* The flags that say where a command's own workers run. */
#pragma once

#include "cli/command.h"
#include "coordinator/launch/worker_group.h"

/* Zero it before use. */
struct launch_flags {
    char *on;
    char *jobs;
    char *time_limit_s;
    char *hang_limit_s;
    char *listen;
    GStrv sbatch_arguments;
    GStrv worker_arguments;

    /* Set by launch_flags_check(): */
    unsigned size; /* the number of workers; 0 to choose by the run's size */
    GStrv worker_flags;
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *launch_flags_entries(struct launch_flags *flags);
bool launch_flags_check(struct launch_flags *flags, bool has_farm, GError **error);
void launch_flags_fini(struct launch_flags *flags);

/* The flags must outlive the worker group. */
struct worker_group *launch_flags_new_group(const struct launch_flags *flags);
