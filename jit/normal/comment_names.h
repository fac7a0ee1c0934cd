/* Where an operand is an address, a handle or a register to call through, only the comment after
 * it says what it refers to. The JIT does not always describe one thing in the same words. */
#pragma once

#include "jit/normal/spelling.h"

enum name_subject {
    SUBJECT_OTHER,
    SUBJECT_DATA,
    SUBJECT_CODE,
};

/* What one instruction's comment says. */
struct comment_name {
    uint32_t line;
    uint64_t hash; /* of its normalised text; 0 if there is no comment */
    struct spelling spelling;
    uint64_t address; /* the operand's; 0 if the listing does not show one */
    enum name_subject subject;
    bool is_specific; /* "data for A:b", and not just "static handle" */
    bool of_handle;
};

/* The names of one listing. Borrowed. */
struct comment_names {
    const struct comment_name *names; /* by line */
    size_t count;
    const struct spelling_clues *clues;
};

/* Sets the hash, the subject and is_specific. */
void comment_name_describe(struct comment_name *name, struct text comment);

/* For two listings whose code is otherwise equal: whether some operand refers to another thing. */
bool comment_names_conflict(struct comment_names base, struct comment_names diff);
