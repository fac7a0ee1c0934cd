/* Hashes the GC liveness along a listing, at the places where the GC information records it. */
#pragma once

#include "jit/listing/listing_line.h"
#include "jit/normal/gc_state.h"

/* Start each listing with all zeroes but for `state`. */
struct gc_trace {
    struct gc_state *state;
    bool only_at_calls;          /* the method is partially interruptible */
    bool has_interruptible_code; /* some instruction is outside the "nogc" groups */
    uint64_t hash;               /* 0 while nothing was live */

    uint32_t place;
    uint64_t last_live;
    bool in_nogc_group;
    bool last_was_nogc;
    /* Of the last instruction, until the changes that it made have been read. */
    bool is_safepoint;
    struct text first_operand;
};

/* Call these before the line's own liveness goes to `state`. `place` identifies the instruction
 * on both sides. */
void gc_trace_instruction(struct gc_trace *trace, const struct listing_line *line, bool is_call,
                          uint32_t place);
void gc_trace_label(struct gc_trace *trace, const struct listing_line *line);
void gc_trace_finish(struct gc_trace *trace);
