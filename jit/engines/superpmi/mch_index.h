/* Counts a collection's contexts and checks its table of contents, the .mct, against them.
 * jitfarm never relies on an .mct, but superpmi run by hand does, and cannot tell a stale one. */
#pragma once

#include "jit/engines/superpmi/mch.h"

struct mch_index {
    uint32_t contexts;
    uint64_t bytes;
    uint64_t largest_bytes; /* of one record */
    char *toc_path;         /* NULL if there is no .mct */
    char *toc_problem;      /* a sentence for the user; NULL if the .mct is right or absent */
};

/* The .mct that superpmi would use, or NULL. */
char *mch_toc_find(const char *path);

/* As mch_read(); `on_record` may be NULL. Call mch_index_fini() whatever it returns. */
bool mch_index_read(struct mch_index *index, const char *path, mch_record_fn on_record, void *data,
                    GError **error);
void mch_index_fini(struct mch_index *index);
