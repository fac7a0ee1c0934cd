/* The JIT inside the stand-in superpmi. It compiles nothing: it prints a listing made up from the
 * context's id, and fails where it is told to.
 *
 * Its "library" is any file; lines of the form K=V in it are the options that were built in.
 * LIST is ids as -c takes them.
 *
 *   Change=LIST, ChangePercent=N  odd ids gain a cold spill (3 bytes), even ids lose 3 bytes
 *   ChangeConstant=LIST           a large constant differs
 *   ChangeData=LIST               only superpmi's own comparison sees a difference
 *   EqualSizes=1                  every unchanged method has the same size
 *   FaultEarlyMiss=LIST           before the JIT prints anything, as with most real misses
 *   FaultMiss, FaultAssert        =LIST: in the middle of a line of the listing
 *   FaultLateMiss, FaultLateAssert  after the footer
 *   FaultError                    the JIT returns an error and prints nothing
 *   FaultNoCode                   invalid IL: success without code
 *   FaultTwice                    a whole listing, and then another
 *   FaultSegv, FaultHang          the process dies, or stops
 *   FaultLaterSegv                the same, but never on the first context of a process
 *   FaultCaughtSegv               a fault that superpmi survives
 *   FaultStress=V                 the faults happen only under JitStressRegs=V
 *   WrongVersion=1                it is for another JIT-EE version; with 2, it crashes as it starts
 *   StartLog=PATH                 gets a line whenever the JIT is loaded
 *   CompileLog=PATH               gets a line whenever it starts on a context */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum stand_in_result {
    STAND_IN_SUCCESS,
    STAND_IN_MISS,
    STAND_IN_ASSERT,
    STAND_IN_ERROR,
    STAND_IN_CAUGHT_FAULT,
};

struct stand_in_code {
    char method[64];
    bool minopts;
    unsigned bytes;
    unsigned instructions;
    unsigned spills;
    unsigned spill_weight;
    unsigned loops_cloned;
    unsigned constant;
    bool other_data;
};

struct stand_in_jit;

/* The options are K=V. `forced` win over `options`, and those over the file's. NULL if there is no
 * such file. */
struct stand_in_jit *stand_in_jit_load(const char *path, const GPtrArray *options,
                                       const GPtrArray *forced, unsigned release);
void stand_in_jit_free(struct stand_in_jit *jit);
const char *stand_in_jit_option(const struct stand_in_jit *jit, const char *name);

enum stand_in_result stand_in_jit_compile(struct stand_in_jit *jit, uint32_t id,
                                          struct stand_in_code *code);
