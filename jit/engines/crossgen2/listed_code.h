/* The machine code in a listing, to be matched with the same code in crossgen2's image. The listing
 * has zeroes where the image has the addresses of import cells. */
#pragma once

#include <stdint.h>

#include "base/text.h"
#include "jit/model/target.h"

/* An instruction that refers to an import cell, and does not say what the cell is for. */
struct handle_use {
    const char *line_end; /* in the listing */
    uint32_t field;       /* where in the code the cell's address, or its first part, will go */
    /* x64: where the instruction ends. arm: where the instruction with the other part starts, or
     * 0 if there is none. */
    uint32_t other;
    uint64_t handle; /* its number; on arm only */
};

/* A handle's number, wherever an instruction shows one. */
struct handle_number {
    struct text digits; /* in the listing */
    uint64_t value;
};

struct listed_code {
    enum arch arch;
    GByteArray *bytes;
    GByteArray *is_final; /* 1 for each byte that the image must have too, else 0 */
    GArray *uses;         /* of struct handle_use, in order */
    GArray *numbers;      /* of struct handle_number, in order */
    bool has_data;        /* jump tables or constants, which on arm64 count in the method's size */
};

void listed_code_init(struct listed_code *code, enum arch arch);
void listed_code_fini(struct listed_code *code);

/* Replaces what it held. */
void listed_code_read(struct listed_code *code, struct text listing);

/* Whether a method of this size in the image can be this code. */
bool listed_code_fits(const struct listed_code *code, size_t bytes);
/* Whether `placed`, a method's bytes in the image, can be this code. */
bool listed_code_matches(const struct listed_code *code, struct text placed);
/* For code that matches, and lies at `address`: the address of the cell that a use refers to.
 * x86 has absolute addresses, from which `image_base` is taken away. 0 if it is not known. */
uint32_t listed_code_target(const struct listed_code *code, const struct handle_use *use,
                            struct text placed, uint32_t address, uint64_t image_base);
