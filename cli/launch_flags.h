/* The flags that say where a command's own workers run. */
#pragma once

#include "cli/command.h"
#include "coordinator/launch/worker_group.h"

/* Start it as zeroes. */
struct crew_flags {
    char *on;
    char *jobs;
    char *time_limit_s;
    char *hang_limit_s;
    char *listen;
    GStrv sbatch_arguments;
    GStrv worker_arguments;

    /* Set by crew_flags_check(): */
    unsigned size; /* 0 until the run is known */
    GStrv worker_flags;
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *crew_flags_entries(struct crew_flags *flags);
bool crew_flags_check(struct crew_flags *flags, bool has_farm, GError **error);
void crew_flags_fini(struct crew_flags *flags);

/* The flags must outlast it. */
struct crew *crew_flags_hire(const struct crew_flags *flags);
