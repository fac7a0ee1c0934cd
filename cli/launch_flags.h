/* The flags that say where a command's own workers run. */
#pragma once

#include "cli/command.h"
#include "coordinator/launch/worker_group.h"

/* Start it as zeroes. */
struct launch_flags {
    char *on;
    char *jobs;
    char *time_limit_s;
    char *hang_limit_s;
    char *listen;
    GStrv sbatch_arguments;
    GStrv worker_arguments;

    /* Set by launch_flags_check(): */
    unsigned size; /* 0 until the run is known */
    GStrv worker_flags;
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *launch_flags_entries(struct launch_flags *flags);
bool launch_flags_check(struct launch_flags *flags, bool has_farm, GError **error);
void launch_flags_fini(struct launch_flags *flags);

/* The flags must outlast it. */
struct worker_group *launch_flags_new_group(const struct launch_flags *flags);
