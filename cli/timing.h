/* The flags of a timing pass, and writing what one measured. */
#pragma once

#include "cli/command.h"
#include "coordinator/results/timing_run.h"

/* Start it as zeroes. */
struct timing_flags {
    char *rounds;
    char *wrapper;
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *timing_flags_entries(struct timing_flags *flags);
/* Makes a timing pass of the plan; with NULL, just checks the flags. */
bool timing_flags_apply(const struct timing_flags *flags, struct plan *plan, GError **error);

/* Prints the summary, and writes throughput.md, .json and .csv if there is a folder. The report
 * has the run's totals. */
bool timing_output(const struct stored_run *run, struct report *report, const char *folder,
                   GError **error);
