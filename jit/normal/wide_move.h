/* Follows the movz or movn, and the movks after it, that form one value in an arm64 register. */
#pragma once

#include <stdint.h>

#include "jit/listing/listing_line.h"

/* All zeroes is none. */
struct wide_move {
    struct text target;
    uint64_t value;
    unsigned instructions;
    bool diffable; /* the listing hides the value */
};

/* Each is false, changing nothing, unless the line is such an instruction. */
bool wide_move_start(struct wide_move *move, const struct listing_line *line);
bool wide_move_continue(struct wide_move *move, const struct listing_line *line);
