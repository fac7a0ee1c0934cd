/* Finds the contexts of a stored run that a user means. */
#pragma once

#include "coordinator/results/result.h"

#define LOOKUP_MATCHES_MAX 40

/* The last two may be NULL. */
struct lookup {
    const char *wanted; /* a context; else a method's whole name; else part of one */
    const char *target;
    const char *collection;
};

struct found_row {
    unsigned shard;
    struct row row;
};

/* The struct found_row of one context or method: one for each target that has it. Finding none,
 * or several different ones, is an ERROR_INPUT that lists the candidates. */
GArray *lookup_rows(const struct stored_run *run, const struct lookup *lookup, GError **error);
