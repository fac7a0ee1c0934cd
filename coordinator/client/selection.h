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

/* Leaves in any plan just the selected contexts of an .mch, and the assemblies that hold the
 * others. Returns how many of the contexts it has. */
uint64_t selection_narrow(const struct selection *selection, struct plan *plan);
