/* The engines that this program has. */
#pragma once

#include "jit/engines/common/engine.h"

/* In the order in which they are asked whether a collection is theirs; then NULL. */
extern const struct engine *const engines[];

/* NULL if there is none of that name. */
static inline const struct engine *engines_find(const char *name)
{
    const struct engine *const *engine = engines;
    while (*engine && !g_str_equal((*engine)->name, name))
        engine++;
    return *engine;
}
