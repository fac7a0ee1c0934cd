/* Pairs the methods of two builds. Their contexts' names do not do that, since an edit renumbers
 * overloads, lambdas, closures and state machines. */
#pragma once

#include "jit/engines/common/engine.h"
#include "protocol/results/pack.h"

/* Returns the diff's pack again. A context that the base has too now has the base's name, and its
 * listing has the base's numbers in the names that the compiler made up. */
GBytes *align_packs(struct pack *const packs[SIDE_COUNT], enum renaming renaming, GError **error);
