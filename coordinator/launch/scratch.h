/* The private folders of a command that runs its own farm. */
#pragma once

#include "jit/error.h"

struct scratch {
    char *folder;        /* in the state folder, for the workers */
    char *owner;         /* what marks the command's runs in the store */
    char *socket_folder; /* under TMPDIR, because a socket's path must be short */
    int lock;
};

/* First clears away what killed commands left. End it with scratch_fini() either way. */
bool scratch_init(struct scratch *scratch, const char *state_folder, GError **error);
void scratch_fini(struct scratch *scratch);
