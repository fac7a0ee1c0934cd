/* What the shim's files share. */
#pragma once

#include <stdbool.h>

#include "jit/engines/common/jit_interface.h"
#include "jit/engines/crossgen2/shim/contract.h"

#define SHIM_EXPORT __attribute__((visibility("default")))

/* Ends the process. The engine then does without the shim. */
_Noreturn void shim_fail(const char *what, const char *why);
/* A variable that must be set. */
const char *shim_setting(const char *name);

/* The number that the log gives the calling thread. */
unsigned thread_log_number(void);
/* The repro arguments that the calling thread logged last, which are those of its method. */
const char *thread_log_repro(void);

/* Loads and starts a copy of the JIT for a thread. */
struct jit_compiler *jit_copy_start(unsigned thread, struct jit_host *host);

/* Whether the file of SHIM_PASS_OVER has this line. */
bool pass_over_has(const char *repro);
