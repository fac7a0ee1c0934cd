/* The checks that `jitfarm doctor` runs. */
#pragma once

#include "base/error.h"

struct check {
    const char *name;
    /* The feature that needs this, or NULL if every diff does. */
    const char *needed_by;
    const char *remedy;
    /* Returns a short description of what was found, which the caller frees; NULL if the check
     * fails. */
    char *(*run)(const char *state_folder, GError **error);
};

/* Ends with a zeroed entry. */
extern const struct check doctor_checks[];
