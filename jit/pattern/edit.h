/* Picks from a context's changes the few that tell the most. */
#pragma once

#include "jit/pattern/changes.h"

#define EDIT_MAX_TERMS 3

/* Each term came or went as the sign of its balance says. */
struct edit {
    enum level level;
    const struct term *terms[EDIT_MAX_TERMS]; /* those that went first */
    unsigned count;
    /* If much else changed, the most telling of that, so that rewrites do not pass for the edit. */
    const struct term *besides;
};

/* False if nothing came or went on balance. The edit points into `changes`. */
bool edit_choose(struct edit *edit, const struct changes *changes);
/* Whether one of its terms has this text. */
bool edit_has(const struct edit *edit, struct text text);
