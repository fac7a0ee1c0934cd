/* The contexts of a screened shard that go to the sides. */
#pragma once

#include "protocol/results/pack.h"
#include "worker/sandbox/workspace.h"

struct shortlist {
    GArray *rows;    /* struct row: the screen's verdict on every context, in order */
    bool *is_listed; /* for each row */
    json_t *notices; /* the screen's */
};

/* Fetches the "screen" that a job names. Listed are the contexts that it does not find the same, a
 * sample of the others, and any that `base` has and did not compile; `base` may be NULL. Call
 * shortlist_fini() afterwards, even on failure. */
bool shortlist_read(struct shortlist *list, const json_t *job, const struct workspace *workspace,
                    struct pack *base, GError **error);
void shortlist_fini(struct shortlist *list);

/* As a shard_input's selection. */
char *shortlist_selection(const struct shortlist *list);
