/* Atomic file writes: a draft is written under a temporary name, and renamed when it is
 * complete. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#define DRAFT_PREFIX "draft-"

/* A zeroed draft is closed. */
struct draft {
    char *path;
    char *temporary_path; /* NULL once it is committed, or if it is written in place */
    int fd;
};

/* After any of the three opening functions, call draft_fini(), even on failure. */
bool draft_open(struct draft *draft, const char *path, int mode, GError **error);
/* Opens an output path that the user named. A link, pipe or device cannot be replaced by a rename,
 * so it is written in place. */
bool draft_open_output(struct draft *draft, const char *path, GError **error);
/* Opens `temporary_path` for appending, to continue what an earlier attempt left there. */
bool draft_resume(struct draft *draft, const char *path, const char *temporary_path,
                  GError **error);

bool draft_write(struct draft *draft, struct text text, GError **error);
/* Renames the file into place. With `durable`, it is also synced, to survive a power cut. */
bool draft_commit(struct draft *draft, bool durable, GError **error);
/* Makes draft_fini() leave the temporary file, for a later draft_resume(). */
void draft_keep(struct draft *draft);
/* Closes the draft, and removes the temporary file if it was not committed. */
void draft_fini(struct draft *draft);
