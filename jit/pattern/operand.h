/* Classifies the operands of a normalised instruction, for any target. */
#pragma once

#include "base/text.h"
#include "jit/model/target.h"

enum operand_type {
    OPERAND_REGISTER,
    OPERAND_VECTOR_REGISTER,
    OPERAND_STACK_POINTER,
    OPERAND_FRAME_POINTER,
    OPERAND_CONSTANT,
    OPERAND_LABEL,
    OPERAND_ADDRESS,
    OPERAND_OTHER, /* a shift, a condition, a list of registers or a name */
    /* From here on, it is in brackets. */
    OPERAND_MEMORY,
    OPERAND_STACK,
    OPERAND_STATIC,
};

struct operand {
    enum operand_type type;
    struct text text; /* without "qword ptr" or "SHORT" */
    struct text base; /* the register that a memory operand starts with */
};

/* Moves the first operand of *rest to *operand. False when none is left. Without
 * `has_frame_pointer`, rbp or fp is an ordinary register. */
bool operand_next(struct text *rest, enum arch arch, bool has_frame_pointer,
                  struct operand *operand);

/* "reg", "imm", "[mem]". */
const char *operand_type_name(enum operand_type type);

static inline bool operand_is_in_memory(const struct operand *operand)
{
    return operand->type >= OPERAND_MEMORY;
}

static inline bool operand_is_register(const struct operand *operand)
{
    return operand->type <= OPERAND_FRAME_POINTER;
}
