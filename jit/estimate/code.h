/* A listing's instructions, decoded, with their targets resolved. */
#pragma once

#include "jit/estimate/decoder.h"
#include "jit/listing/listing_line.h"

#define NO_STEP UINT32_MAX

/* A step is one instruction of the listing. A call that cannot return is a TRANSFER_TRAP here. */
struct step {
    struct instruction instruction;
    uint32_t offset_bytes;
    uint32_t target;   /* the step that it jumps to or calls, or NO_STEP */
    bool starts_group; /* it has a label */
};

/* An entry of a jump table. */
struct switch_case {
    uint32_t jump;   /* the step that jumps through the table */
    uint32_t target; /* a step */
};

struct code {
    GArray *steps;         /* struct step */
    GArray *cases;         /* struct switch_case */
    uint32_t prolog_steps; /* how many of the steps are the prolog */
};

/* False, with nothing to free, if the listing has no code bytes. */
bool code_read(struct code *code, struct decoder *decoder, struct listing_cursor cursor);
void code_fini(struct code *code);

static inline struct step *code_step(const struct code *code, uint32_t index)
{
    return &g_array_index(code->steps, struct step, index);
}

/* Whether the step is the indirect jump of a switch, and not a tail call. */
bool code_is_switch(const struct code *code, uint32_t index);
