/* A JIT's disassembly of one method, in any dialect since .NET Core 2. */
#pragma once

#include "jit/metrics.h"
#include "jit/target.h"

enum listing_state {
    LISTING_WHOLE,
    LISTING_CUT,  /* it has no footer */
    LISTING_TORN, /* another method's output is mixed into it */
};

struct listing {
    struct text text; /* from the header on; not owned */
    enum listing_state state;
    char *method; /* valid UTF-8, without the tier */
    char *tier;   /* NULL if the listing does not say */
    bool minopts;
    enum arch arch;
    struct metrics metrics; /* what the JIT printed, and the instructions counted if it did not */
};

/* Reads everything that a JIT printed for one context, which may hold statistics before the
 * header and after the footer. False if there is no header. End it with listing_fini(). */
bool listing_parse(struct listing *listing, struct text text);
void listing_fini(struct listing *listing);
