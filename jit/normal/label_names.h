/* Names the labels of two listings alike where they stand at the same place, so that one new
 * block does not rename every label after it. */
#pragma once

#include "jit/normal/normaliser.h"

/* For each side, by line: the number of the label before it, or 0 if nothing jumps there. */
struct label_names {
    uint32_t *numbers[SIDE_COUNT];
    size_t lines[SIDE_COUNT]; /* each array has one more, for a label at the very end */
};

void label_names_init(struct label_names *names, struct normaliser *const normalisers[SIDE_COUNT]);
void label_names_fini(struct label_names *names);

/* The number to print for a jump of that side. */
uint32_t label_names_of_jump(const struct label_names *names, enum side side,
                             const struct normal_jump *jump);
