/* The flags that filter the rows of a stored run, and the function that fetches those rows. */
#pragma once

#include "cli/source.h"
#include "coordinator/query/query.h"

/* Zero it before use. */
struct query_flags {
    struct query query; /* complete after query_flags_check() */
    char *statuses;
    char *least;
    GStrv nearest; /* set by query_flags_run() if --method finds nothing; the caller frees it */
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *query_flags_entries(struct query_flags *flags);

/* Reads the flags, and refuses a target, collection or metric that the run does not have. */
bool query_flags_check(struct query_flags *flags, const struct stored_run *run, GError **error);

/* query_run(), on a run that source_load() gave. */
bool query_flags_run(struct query_flags *flags, const struct source *source,
                     const struct stored_run *run, query_row_fn on_row, void *data, uint64_t *total,
                     GError **error);
