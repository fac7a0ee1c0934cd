/* The flags that say what to write about a run, and the functions that write it. */
#pragma once

#include "cli/source.h"
#include "dashboards/report/report.h"
#include "protocol/results/comparison.h"

typedef bool (*output_more_fn)(const struct stored_run *run, const struct report *report,
                               void *data, GError **error);
typedef bool (*output_csv_fn)(const struct report *report, enum comparison_rows which,
                              const char *path, void *data, GError **error);

/* Zero it before use. */
struct output_flags {
    char *out; /* NULL for just the terminal's summary */
    gboolean all_rows;
    GStrv gates;
    GStrv groupings;
    char *comment_bytes;
    output_more_fn write_more; /* for a command that has files of its own to write; or NULL */
    void *more_data;
    GStrv source_words;    /* for the commands that the summary prints; or NULL */
    struct merger *merger; /* borrowed: it may have merged the run already; or NULL */
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *output_flags_entries(struct output_flags *flags);
/* Validates the flags and creates the output folder, so that mistakes are reported before anything
 * is compiled. */
bool output_flags_check(const struct output_flags *flags, GError **error);
void output_flags_fini(struct output_flags *flags);

/* Writes the report of a run, as far as it has come, checks its gates and prints its summary.
 * Returns the command's exit status, or sets *error. */
int output_stored_run(const struct output_flags *flags, struct source *source, int64_t id,
                      GError **error);

int output_run(const struct output_flags *flags, const struct stored_run *run, GError **error);

/* The same for a finished report that does not come from a run. `write_csv` is NULL if the CSV is
 * already written. */
int output_report(const struct output_flags *flags, struct report *report, output_csv_fn write_csv,
                  void *data, GError **error);

/* The same for a run that this command has just started and waited for. It is an error if the run
 * is not complete, and a refused or cancelled run gets no report. */
int output_own_run(const struct output_flags *flags, struct source *source, int64_t id,
                   GError **error);
