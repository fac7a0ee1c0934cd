/* Holds the contexts of a shard on a worker, and runs superpmi on a batch of them. A context is
 * "open" until it has an outcome, and "settled" from then on. */
#pragma once

#include "jit/engines/common/engine.h"
#include "jit/engines/superpmi/isolation.h"
#include "jit/engines/superpmi/superpmi.h"

struct slot {
    struct replayed replayed; /* first, so that a pointer to it is a pointer to this */
    uint32_t number;          /* in the whole collection */
    struct text record;
};

struct slice {
    const struct engine_workspace *workspace;
    GMappedFile *file;
    GArray *slots;         /* struct slot: the selected contexts, ascending */
    bool lacks_details;    /* this superpmi refused the flag */
    unsigned lost_details; /* contexts that compiled, but have no whole row in -details */
    bool has_culprit;      /* a context crashed when it was replayed alone */
    char *first_crash;     /* describes the first crash of a batch of several; or NULL */
};

/* What one process left. */
struct slice_run {
    struct launch_result launch;
    GBytes *sizes;
    GBytes *details; /* empty if this superpmi writes none */
    struct transcript transcript;
};

/* The input must be in place. Call slice_fini() whatever it returns. */
bool slice_open(struct slice *slice, const struct engine_workspace *workspace,
                const struct shard_input *input, GError **error);
void slice_fini(struct slice *slice);

static inline struct slot *slice_slot(const struct slice *slice, unsigned index)
{
    return &g_array_index(slice->slots, struct slot, index);
}

/* Every slot, as isolation_settle() takes them. Free the array with g_free(). */
struct replayed **slice_contexts(const struct slice *slice);

/* Replays the contexts in one process. The input, -e and -details are added to `call`.
 * If the process dies on a lone context, that is settled as a crash or a hang. Call
 * slice_run_fini() whatever it returns. */
bool slice_run(struct slice *slice, struct superpmi_call call, struct replayed *const *contexts,
               unsigned count, struct slice_run *run, struct attempt *attempt, GError **error);
void slice_run_fini(struct slice_run *run);

/* A crash that no context repeats alone is the JIT's fault all the same. NULL if there was none. */
static inline const char *slice_unexplained_crash(const struct slice *slice)
{
    return slice->has_culprit ? NULL : slice->first_crash;
}

/* Hands over every slot that is settled, any unexplained crash, and any doubt. */
void slice_report(const struct slice *slice, struct context_sink *sink);
