/* A file that is written under a temporary name, and gets its own only once it is whole. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#define DRAFT_PREFIX "draft-"

/* All zeroes is closed. */
struct draft {
    char *path;
    char *temporary_path; /* NULL once it is committed, or if it is written in place */
    int fd;
};

/* End it with draft_fini(), whether these succeed or not. */
bool draft_open(struct draft *draft, const char *path, int mode, GError **error);
/* For a path of the user's: a link, a pipe or a device cannot be replaced, so it is written in
 * place. */
bool draft_open_output(struct draft *draft, const char *path, GError **error);
/* Appends to a temporary file of a known name, which an earlier try may have left. */
bool draft_resume(struct draft *draft, const char *path, const char *temporary_path,
                  GError **error);

bool draft_write(struct draft *draft, struct text text, GError **error);
/* With `durable`, the file survives a power cut. */
bool draft_commit(struct draft *draft, bool durable, GError **error);
/* Has draft_fini() leave the temporary file, for draft_resume(). */
void draft_keep(struct draft *draft);
/* Removes what was not committed. */
void draft_fini(struct draft *draft);
