/* The private folders of a command that runs an embedded farm. */
#pragma once

#include "base/error.h"

struct scratch {
    char *folder;        /* in the state folder, for the workers */
    char *owner;         /* what marks the command's runs in the store */
    char *socket_folder; /* under TMPDIR, because a socket's path must be short */
    int lock;
};

/* Removes the folders of commands that were killed. It writes nothing. */
bool scratch_remove_abandoned(const char *state_folder, GError **error);

/* Sets *has_died if `owner` names a command that has ended. It writes nothing. */
bool scratch_check_owner(const char *state_folder, const char *owner, bool *has_died,
                         GError **error);

/* First clears away what killed commands left. End it with scratch_fini() either way. */
bool scratch_init(struct scratch *scratch, const char *state_folder, GError **error);
/* Removing the workers' files takes seconds after a large run, so it goes on beside whatever the
 * command does next; exit() waits for it. Call it on the main thread. */
void scratch_fini(struct scratch *scratch);
