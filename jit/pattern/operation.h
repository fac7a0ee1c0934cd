/* One normalised instruction: its parts, and what it is for. */
#pragma once

#include "jit/pattern/operand.h"
#include "jit/pattern/shapes.h"

#define OPERATION_MAX_OPERANDS 5

/* A line of normaliser_text(), taken apart. Operands that it lacks are OPERAND_OTHER and empty. */
struct operation {
    enum arch arch;
    struct text mnemonic;
    struct text name; /* from its comment: what a register or an address stands for */
    struct operand operands[OPERATION_MAX_OPERANDS];
    unsigned operand_count;
};

void operation_parse(struct operation *operation, struct text line, enum arch arch,
                     bool has_frame_pointer);
enum role operation_role(const struct operation *operation);
/* Its operand in brackets, or NULL. */
const struct operand *operation_memory(const struct operation *operation);
/* Whether it puts an address, or a part of one, in its first operand. */
bool operation_forms_address(const struct operation *operation);
