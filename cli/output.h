/* The flags that say what to write about a run, and writing it. */
#pragma once

#include "cli/source.h"
#include "protocol/results/comparison.h"

typedef bool (*deliver_more_fn)(const char *blob_folder, const struct stored_run *run,
                                const struct report *report, void *data, GError **error);
typedef bool (*deliver_csv_fn)(const struct report *report, enum comparison_rows which,
                               const char *path, void *data, GError **error);

/* Start it as zeroes. */
struct deliver_flags {
    char *out; /* NULL for just the terminal's summary */
    gboolean all_rows;
    GStrv gates;
    GStrv groupings;
    char *comment_bytes;
    deliver_more_fn write_more; /* for a command that has files of its own to write; or NULL */
    void *more_data;
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *deliver_flags_entries(struct deliver_flags *flags);
/* Makes the output folder, so that a bad one, or a bad gate, is refused before anything is
 * compiled. */
bool deliver_flags_check(const struct deliver_flags *flags, GError **error);
void deliver_flags_fini(struct deliver_flags *flags);

/* Writes the report of a run, as far as it has come, checks its gates and prints its summary.
 * Returns the command's exit status, or sets *error. */
int deliver_report(const struct deliver_flags *flags, struct source *source, int64_t id,
                   GError **error);

/* The same for a finished report that is no run's. `write_csv` is NULL if that is done. */
int deliver_finished(const struct deliver_flags *flags, struct report *report,
                     deliver_csv_fn write_csv, void *data, GError **error);

/* The same for a run that the command has just carried out, which it is an error not to have
 * completed. A run that was refused or interrupted gets no report. */
int deliver_own_run(const struct deliver_flags *flags, struct source *source, int64_t id,
                    GError **error);
