/* A listing's instructions, decoded, with their targets resolved. */
#pragma once

#include "jit/estimate/decoder.h"
#include "jit/listing/listing_line.h"

#define NO_STEP UINT32_MAX

#define NO_WEIGHT (-1.0F)

/* What the header of a listing says of the JIT's block weights. */
enum profile {
    PROFILE_NONE,
    PROFILE_SYNTHESISED,
    PROFILE_MEASURED,
};

/* Helpers that the JIT calls on the slow path of a check that it has expanded. */
enum fallback {
    FALLBACK_NONE,
    FALLBACK_LOOKUP, /* of a generic handle */
    FALLBACK_CAST,
    FALLBACK_STATICS,
};

/* A step is one instruction of the listing. A call that cannot return is a TRANSFER_TRAP here. */
struct step {
    struct instruction instruction;
    uint32_t offset_bytes;
    uint32_t target;      /* the step that it jumps to or calls, or NO_STEP */
    float printed_weight; /* of its group, or NO_WEIGHT */
    uint8_t fallback;     /* enum fallback */
    bool takes_label;     /* it loads the address of a group */
    bool starts_group;    /* it has a label */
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
    enum profile profile;
    bool has_frame_pointer;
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
