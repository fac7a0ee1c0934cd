/* Cuts an .mch into slices and stores them. The cuts depend only on the file's content. They are
 * saved with its inode, size and times, so that an unchanged file is not read a second time. */
#pragma once

#include "base/digest.h"
#include "base/error.h"
#include "jit/engines/common/collection.h"

/* A few seconds of a Checked JIT's work. Changing them makes every cached side useless. */
#define SLICE_MAX_CONTEXTS 1000
#define SLICE_FULL_BYTES (32u << 20)

struct stored_slice {
    struct digest content;
    uint32_t context_count;
};

struct slices {
    GPtrArray *list;   /* struct stored_slice, in the file's order */
    char *toc_problem; /* see struct mch_index */
};

/* Call slices_fini() whatever it returns. */
bool slices_get(struct slices *slices, const char *path, struct collection_host *host,
                GError **error);
void slices_fini(struct slices *slices);
