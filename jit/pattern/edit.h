/* Picks the few changed lines that best describe a context's change. The most significant is the
 * "lead". */
#pragma once

#include "jit/pattern/changes.h"

#define EDIT_MAX_STEPS 3

struct edit_step {
    enum side side; /* SIDE_BASE for a removal */
    const struct term *term;
};

struct edit {
    enum level level;
    struct edit_step steps[EDIT_MAX_STEPS]; /* removals first */
    unsigned count;
    /* If many other lines changed too, the most significant of them; else NULL. */
    const struct term *besides;
};

/* False if lines only moved. The edit points into `changes`. */
bool edit_choose(struct edit *edit, const struct changes *changes);
/* Whether one of its steps has this text. */
bool edit_has(const struct edit *edit, struct text text);
