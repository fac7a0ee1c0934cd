/* What one side made of each context, in one run or in several. */
#pragma once

#include "jit/engines/common/contexts.h"

struct findings;

struct findings *findings_new(void);
void findings_free(struct findings *findings);

/* Copies what it is given. A context that it has already keeps its first finding. */
void findings_add(struct findings *findings, const struct context_entry *entry,
                  struct text listing);
bool findings_has(const struct findings *findings, const char *context);
/* The engine stopped before it came to every context. */
void findings_set_death(struct findings *findings, const char *message);

/* Takes in another run of the same side, and frees it. A context on which the two disagree, or that
 * one of them lacks, becomes OUTCOME_UNSTABLE. */
void findings_confirm(struct findings *findings, struct findings *again);

/* Calls `on_listing` for each context that has a listing. */
void findings_visit(const struct findings *findings,
                    void (*on_listing)(struct text listing, void *data), void *data);
void findings_hand_over(const struct findings *findings, struct context_sink *sink);

/* Whether two listings have the same code, apart from addresses. */
bool findings_agree(struct findings *findings, struct text one, struct text other);
