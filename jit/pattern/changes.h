/* Diffs two lists of shapes, and counts for each kind of line how many were added or removed. A
 * line that only moved counts as neither. */
#pragma once

#include "jit/model/row.h"
#include "jit/pattern/shapes.h"

/* How closely an instruction is described. */
enum level {
    LEVEL_CLASS, /* "<load> [mem]", whatever instruction does the loading */
    LEVEL_SHAPE, /* "cmp [mem], imm" */
    LEVEL_COUNT,
};

/* One kind of line, such as "<load> [mem]". All changed lines of that kind point to it. */
struct term {
    int balance; /* lines added minus lines removed */
    enum role role;
    char text[SHAPE_MAX_BYTES + 1];
};

struct change {
    enum side side; /* SIDE_BASE for a removed line */
    unsigned hunk;
    struct term *terms[LEVEL_COUNT];
};

struct changes {
    GArray *list; /* struct change, in the order of the diff */
    GHashTable *terms[LEVEL_COUNT];
};

void changes_find(struct changes *changes, const struct shapes shapes[SIDE_COUNT]);
void changes_fini(struct changes *changes);

/* The shape's text at that level of detail. */
struct text changes_describe(const struct shapes *shapes, const struct shape *shape,
                             enum level level);

/* The side that has more of a term. */
static inline enum side term_side(const struct term *term)
{
    return term->balance < 0 ? SIDE_BASE : SIDE_DIFF;
}

static inline const struct change *changes_at(const struct changes *changes, unsigned index)
{
    return &g_array_index(changes->list, struct change, index);
}

/* Whether this line is part of a net addition or removal of its kind, and did not merely move. */
static inline bool change_is_net(const struct change *change, enum level level)
{
    int balance = change->terms[level]->balance;
    return change->side == SIDE_BASE ? balance < 0 : balance > 0;
}
