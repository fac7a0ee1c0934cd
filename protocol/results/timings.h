/* The result of timing one shard: what each side spent on each context, and in all. It is two zstd
 * frames; docs/formats.md has their layout. */
#pragma once

#include "jit/model/row.h"
#include "protocol/results/cost.h"

/* Stored runs keep their timings: a new format must leave this one readable. */
#define TIMINGS_FORMAT 1

/* `contexts` holds pointers to struct row, whose status and pattern are not stored. `costs` comes
 * from costs_to_json(). `death` says why an engine did not finish. The last two may be NULL. */
GBytes *timings_write(const GPtrArray *contexts, json_t *costs, const char *death);

struct timings {
    GArray *contexts; /* of struct row, without a status */
    json_t *costs;
    char *death;
};

/* Call timings_fini() afterwards, even on failure. */
bool timings_read(struct timings *timings, struct text file, GError **error);
void timings_fini(struct timings *timings);
