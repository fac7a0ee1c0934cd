/* Rewrites the operands of one line, so that what is noise reads the same on both sides. */
#pragma once

#include <stdint.h>

#include "base/text.h"
#include "jit/normal/spelling.h"

#define OPERANDS_ADDRESS "<address>"
#define OPERANDS_LABEL "IG"
/* Marks a label in text that keeps the JIT's spelling, where "IG" could be part of a name. */
#define OPERANDS_LABEL_MARK '\001'
/* What a diffable listing prints for every large number. */
#define OPERANDS_DIFFABLE_VALUE 0xD1FFAB1Eu

enum operands_kind {
    OPERANDS_OF_CODE,
    OPERANDS_OF_CONSTANT, /* code whose immediate is known to be no address */
    OPERANDS_OF_LEA,      /* which prints "bword ptr" for a GC pointer, and otherwise no size */
    OPERANDS_OF_DATA,     /* never taken for an address */
    OPERANDS_IN_COMMENT,  /* the name of a method or a type */
};

struct operands_style {
    bool as_printed; /* for people: numbers and blanks keep their spelling */
    bool keep_gc_types;
    bool keep_type_names;
    bool show_addresses;
    bool ahead_of_time; /* such code holds handles, and never an address */
    bool pointers_are_32_bits;
    uint64_t stack_cookie; /* treated as an address; 0 if the method has none */
};

/* What was taken out of the text. The caller clears the last three for each line. */
struct operands_findings {
    GArray *labels;    /* uint64_t: the number of each group that is referred to */
    GArray *handles;   /* uint64_t */
    GArray *addresses; /* uint64_t */
    struct spelling spelling;
    struct spelling_clues clues;
    char gc_type;     /* 'g' or 'b' for a gword or bword, else 0 */
    bool relocatable; /* its code bytes depend on where something lies */
    bool opaque;      /* it holds a handle or an address, which only a comment can name */
};

void operands_write(GString *out, struct text operands, enum operands_kind kind,
                    const struct operands_style *style, struct operands_findings *findings);

/* The 12 of "G_M57208_IG12". */
bool operands_label_number(struct text word, uint64_t *number);
/* "52", "0x34" or "34H". */
bool operands_number(struct text word, uint64_t *value);
/* Whether the value is in the range of addresses. docs/statuses.md has the rule. */
bool operands_is_address(uint64_t value);
