/* Some contexts of a run, to be compiled again. */
#pragma once

#include "protocol/plan/plan.h"

struct selection;

struct selection *selection_new(void);
void selection_free(struct selection *selection);
/* The contexts of a shard must come in the order of their rows. */
void selection_add(struct selection *selection, const struct plan *plan, unsigned shard,
                   const char *context);
uint64_t selection_count(const struct selection *selection);

/* Narrows a plan, which may be another run's, to the selection: the selected contexts of each .mch,
 * and each whole assembly that has a selected method. Returns how many selected contexts the plan
 * covers. */
uint64_t selection_narrow(const struct selection *selection, struct plan *plan);
