/* A real JIT in the shim, with settings of its own. */
#pragma once

#include "jit/engines/common/jit_interface.h"

/* `settings` and `options` are lists of K=V, ended by NULL, that must last. The JIT sees no DOTNET_
 * variable. NULL after printing why not. */
struct jit_compiler *real_jit_load(const char *path, const char *const *settings,
                                   const char *const *options);
