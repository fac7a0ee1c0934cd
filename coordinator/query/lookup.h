/* Finds a context of a stored run from the number or name that a user typed. */
#pragma once

#include "coordinator/results/result.h"

#define LOOKUP_MATCHES_MAX 40

/* `target` and `collection` may be NULL. */
struct lookup {
    const char *wanted; /* a context, or a name for jit/model/name_matcher.h */
    const char *target;
    const char *collection;
};

struct found_row {
    unsigned shard;
    struct row row;
};

/* Returns an array of struct found_row: the matching context on each target that has it. No match
 * is an ERROR_INPUT, and so is an ambiguous one, whose error lists the candidates. */
GArray *lookup_rows(const struct stored_run *run, const struct lookup *lookup, GError **error);
