/* What `jitfarm doctor` tries on a machine. */
#pragma once

#include "base/error.h"

struct check {
    const char *name;
    /* What needs it, or NULL if every diff does. */
    const char *needed_by;
    const char *remedy;
    /* Returns a few words on what it found, which the caller frees. */
    char *(*run)(const char *state_folder, GError **error);
};

/* Ends with a check of zeroes. */
extern const struct check doctor_checks[];
