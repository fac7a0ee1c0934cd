/* A JIT that finds a method unfit to inline tells the runtime, which tells every JIT from then on.
 * One side's verdicts would hide a change in the other's inliner. So while a JIT compiles, the shim
 * takes over the two calls that carry them, and keeps each JIT's verdicts apart. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct inlining_attempt {
    void *runtime;   /* the ICorJitInfo */
    void **verdicts; /* the JIT's, which start as NULL */
    uint64_t serial; /* of the method */
    unsigned turn;   /* among the attempts at that method */
    bool will_run;   /* the runtime is to use this attempt's code */

    /* inlining_begin() sets these. */
    void *const *real_functions;
    struct inlining_attempt *outer;
};

/* With `forgets`, a verdict lasts for one attempt, so that no method's code depends on which were
 * compiled before it. For a release that it does not know, this file does nothing. */
void inlining_init(unsigned release, bool forgets);

/* Call them in pairs, on one thread. They may nest. */
void inlining_begin(struct inlining_attempt *attempt);
void inlining_end(struct inlining_attempt *attempt);
