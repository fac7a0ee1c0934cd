/* Reads what the shim and the driver wrote in one process; shim/shim.h has the format. */
#pragma once

#include <stdint.h>

#include "base/text.h"

#define COMPILE_TURNS_MAX 3

struct turn {
    unsigned jit;
    bool has_ended; /* otherwise the process ended during it */
    unsigned result;
    struct text listing;
};

/* The JITs' attempts at one method, in order. */
struct compile {
    uint32_t il_hash;
    uint64_t code_address; /* 0 unless the runtime took its code */
    unsigned turn_count;
    struct turn turns[COMPILE_TURNS_MAX];
};

/* A record of the driver's. */
struct driver_record {
    struct text line;
    unsigned compiles_before;
};

/* It points into the text that it was read from. */
struct records {
    bool has_misfit;
    bool has_started;
    GArray *compiles; /* of struct compile, as they began */
    GArray *driver;   /* of struct driver_record */
};

/* It skips a record that it cannot read, as the last may be when the process was killed. */
void records_read(struct records *records, struct text text);
void records_fini(struct records *records);

static inline const struct compile *records_compile_at(const struct records *records,
                                                       unsigned index)
{
    return &g_array_index(records->compiles, struct compile, index);
}

/* Whether the JIT made code. A cross JIT lists its code and then declines, since it cannot run. */
bool turn_has_code(const struct turn *turn);

/* The listing of its first turn that has a header; empty if none has. */
struct text compile_first_listing(const struct compile *compile);
/* The turn that had not ended when the process did; NULL if there is none. */
const struct turn *compile_open_turn(const struct compile *compile);
