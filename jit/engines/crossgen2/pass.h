/* One run of crossgen2 over a job's assembly, and all that it left. */
#pragma once

#include "jit/engines/crossgen2/engine.h"

struct pass {
    struct launch_result result;
    GPtrArray *listings; /* a GBytes for each thread */
    GArray *attempts;    /* of struct crossgen2_attempt */
    GError *tie_failure; /* NULL if each method has its own listing */
    GBytes *image, *map; /* empty if crossgen2 died */
    char *death;         /* NULL if it finished */
    enum outcome death_outcome;
};

/* `shim` may be NULL. False only for a fault of this machine; end it with pass_fini() either way.
 */
bool pass_run(struct pass *pass, const struct engine_job *job, const struct crossgen2_shim *shim,
              GError **error);
/* Leaves all zeroes. */
void pass_fini(struct pass *pass);

/* What a single thread was doing when crossgen2 died; NULL if it finished, or had not begun. */
const struct crossgen2_attempt *pass_culprit(const struct pass *pass);

/* With a JIT of another release, crossgen2 fails as it does for a bug in the JIT: it blames the
 * method. To tell the two apart, this tries a trivial method. If that fails too, nothing can work.
 */
bool pass_check_toolchain(const struct engine_job *job, GError **error);
