/* A timing pass: what each side's JIT spends, with listings off. */
#pragma once

#include "coordinator/kinds/kind.h"

/* Makes a timing pass of any plan. `wrapper` is the words to start the engine under, or NULL. */
bool timing_kind_apply(struct plan *plan, unsigned rounds, GStrv wrapper, GError **error);
