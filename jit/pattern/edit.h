/* Picks from a context's changes the few that tell the most. */
#pragma once

#include "jit/pattern/changes.h"

#define EDIT_MAX_STEPS 3

struct edit_step {
    enum side side; /* the base for what went */
    const struct term *term;
};

struct edit {
    enum level level;
    struct edit_step steps[EDIT_MAX_STEPS]; /* what went comes first */
    unsigned count;
    /* If much else changed, the most telling of that, so that rewrites do not pass for the edit. */
    const struct term *besides;
};

/* False if nothing came or went on balance. The edit points into `changes`. */
bool edit_choose(struct edit *edit, const struct changes *changes);
/* Whether one of its steps has this text. */
bool edit_has(const struct edit *edit, struct text text);
