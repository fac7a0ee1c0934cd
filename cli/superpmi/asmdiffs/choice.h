/* Chooses which of a collection's changed contexts get files of their own. */
#pragma once

#include "jit/model/row.h"

enum choice_key {
    CHOICE_BYTES,
    CHOICE_BYTES_RATIO,
    CHOICE_PERFSCORE,
    CHOICE_PERFSCORE_RATIO,
    CHOICE_SPILLS,
    CHOICE_BASE_BYTES,
    CHOICE_COUNT,
};

struct changed_context {
    unsigned shard;
    uint32_t number;
    float keys[CHOICE_COUNT];
    bool chosen;
};

struct changed_context changed_context_of(unsigned shard, const struct row *row);

/* Of a GArray of struct changed_context, marks the `each_way` lowest and highest by every key as
 * chosen, or all if that could be as many. Leaves them in the order of their numbers. */
void choice_mark(GArray *contexts, unsigned each_way);
