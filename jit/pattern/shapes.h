/* A shape is an instruction with placeholders for its registers, labels, offsets, addresses and
 * constants: "add reg, imm". */
#pragma once

#include <stdint.h>

#include "base/text.h"
#include "jit/model/target.h"

#define SHAPE_MAX_BYTES 64

/* What an instruction is for, least significant first. A change to a later role usually causes
 * changes to the earlier ones. */
enum role {
    ROLE_FRAME, /* the prolog, the epilog but for its last instruction, and padding */
    ROLE_COPY,
    ROLE_STACK,
    ROLE_CONSTANT,
    ROLE_EXTEND,
    ROLE_COMPUTE,
    ROLE_STATIC_LOAD,
    ROLE_LOAD,
    ROLE_STORE,
    /* From here on, control flow. */
    ROLE_SELECT,
    ROLE_JUMP,
    ROLE_BRANCH,
    ROLE_CALL,
    ROLE_EXIT,
};

struct shape {
    enum role role;
    uint32_t start; /* of its line in shapes.text */
    uint32_t length;
    /* Hashes of what the placeholders replaced. */
    uint32_t particulars; /* the exact mnemonic, constants and callee */
    uint32_t registers;
    uint32_t offsets;
};

struct shapes {
    GString *text; /* a line for each */
    GArray *list;  /* struct shape */
};

/* Whether the method, as normaliser_text() gives it, sets up a frame pointer. */
bool shapes_use_frame_pointer(struct text code, enum arch arch);

/* `code` is some lines of normaliser_text(). Those of ROLE_FRAME go to `frame` and the rest to
 * `body`, where a pair such as "adrp, add" makes one shape. */
void shapes_read(struct shapes *body, struct shapes *frame, struct text code, enum arch arch,
                 bool has_frame_pointer);
void shapes_fini(struct shapes *shapes);

static inline const struct shape *shapes_at(const struct shapes *shapes, unsigned index)
{
    return &g_array_index(shapes->list, struct shape, index);
}

static inline struct text shapes_text(const struct shapes *shapes, const struct shape *shape)
{
    return (struct text){shapes->text->str + shape->start, shape->length};
}
