/* Compiles an assembly again without the methods that crossgen2 dies in. */
#pragma once

#include "jit/engines/crossgen2/pass.h"

/* A JIT that fails in more methods of one assembly is too broken to be worth a process for each. */
#define CRASHES_MAX 16

struct crash {
    char *repro;
    enum outcome outcome;
    char *death;
};

/* `pass` died on one thread. If a later pass gets further, it takes that one's place. Returns the
 * struct crash that `pass` then passes over. If they were too many, it has died as well. */
GArray *crashes_get_past(const struct engine_job *job, struct pass *pass, GError **error);

/* NULL if the method is not among them. */
const struct crash *crashes_find(const GArray *crashes, struct text repro);
