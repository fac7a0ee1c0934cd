/* A runtime's folder: libcoreclr.so beside its core library and framework, as in a Core_Root. */
#pragma once

#include "jit/engines/common/release.h"
#include "jit/engines/common/toolchain.h"

#define RUNTIME_LIBRARY "libcoreclr.so"
#define RUNTIME_JIT "libclrjit.so"

/* Makes such a folder for a release, with its cross JITs, out of links. */
char *runtime_of_release(const struct release *release, GError **error);
bool runtime_has_file(const char *program, const char *name);

/* The major version of the core library in a folder; 0 if it has none that can be read. */
unsigned runtime_release_in(const char *folder);

/* An ERROR_INPUT unless a runtime on this kind of machine can compile for the target. */
bool runtime_check_target(const struct target *target, GError **error);

/* A Checked runtime asserts if a method is compiled twice without being undone in between. */
bool runtime_is_checked(struct text library);
/* Whether the runtime itself heeds an option (K=V), so that one process can have just one value. */
bool runtime_has_option(struct text library, const char *option);
