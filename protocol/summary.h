/* The sums over a set of rows. They are exact, so summaries add up to the same in any order. */
#pragma once

#include <jansson.h>

#include "jit/error.h"
#include "jit/row.h"

struct summary;

struct summary *summary_new(void);
void summary_free(struct summary *summary);

void summary_add_row(struct summary *summary, const struct row *row);
void summary_merge(struct summary *into, const struct summary *from);

uint64_t summary_context_count(const struct summary *summary);

json_t *summary_to_json(const struct summary *summary);
/* Checks what it reads: the JSON comes from a worker. */
struct summary *summary_from_json(const json_t *json, GError **error);
