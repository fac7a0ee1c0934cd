/* The failures that a job blames on the JIT or its input. The machine may be at fault instead, so
 * the coordinator believes it only when another attempt gives the same. */
#pragma once

#include "jit/model/row.h"
#include "worker/sandbox/workspace.h"

/* All zeroes is no blame. */
struct blame {
    GHashTable *facts; /* what has to repeat, as a set of strings */
    char *first;       /* one of them, for the user */
    bool has_death;
};

void blame_add(struct blame *blame, const char *fact, const char *description);
/* For a process that ended badly. */
void blame_add_death(struct blame *blame, const char *fact, const char *description);
/* Does nothing for an outcome that no machine could have caused, such as an assert. */
void blame_add_outcome(struct blame *blame, const char *context, enum outcome outcome,
                       const char *note);

/* Adds "blame" and "blame_text" to a job's result, if there is any. If the engine died under a very
 * low memory limit, that is an ERROR_INPUT instead. */
bool blame_report(const struct blame *blame, const struct workspace *workspace, json_t *result,
                  GError **error);
void blame_fini(struct blame *blame);
