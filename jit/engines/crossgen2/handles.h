/* Writes into a listing what each of its handles refers to. A Release JIT prints only a number for
 * a string, a type and, on arm64, a callee. crossgen2's image has the same code with addresses
 * filled in, and its map file describes what lies at each address. */
#pragma once

#include "jit/engines/crossgen2/crossgen2.h"

/* What one run of crossgen2 read and wrote. Any of the files may be empty or damaged. */
struct handle_sources {
    enum arch arch;
    struct text input;
    struct text image;
    struct text map;
    const GArray *attempts; /* of struct crossgen2_attempt, with their listings */
};

struct handles;

/* The sources must outlive it. */
struct handles *handles_new(const struct handle_sources *sources);
void handles_free(struct handles *handles);

/* The listing of one of the attempts, with a comment on each instruction that uses a handle; see
 * jit/normal/handle_names.h. The handles are numbered anew from 1, since crossgen2's numbers depend
 * on what the thread compiled before. Valid until the next call. */
struct text handles_name(struct handles *handles, const struct crossgen2_attempt *attempt);
