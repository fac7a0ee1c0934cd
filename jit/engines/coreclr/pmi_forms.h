/* Turns the records of one process of the driver into contexts. A context is a form of a method:
 * the method itself, or one instantiation. Its repro is "ROW FORM Type:Method". */
#pragma once

#include "jit/engines/coreclr/session.h"

#define PMI_ALL_JITS 3U

struct pmi_method {
    uint32_t row;
    char *name; /* "Space.Type`1:Method" */
    uint32_t il_hash;
};

/* Where the next process is to start. */
struct pmi_progress {
    const GArray *methods; /* of struct pmi_method, by row */
    unsigned method;       /* an index */
    unsigned form;
    unsigned jits; /* a bit for each JIT that has yet to try that form */
};

enum pmi_end {
    PMI_FINISHED,
    PMI_DIED_IN_METHOD, /* *progress is now just past it */
    PMI_DIED_ELSEWHERE,
};

enum pmi_end pmi_forms_take(struct session *session, const struct host_process *process,
                            struct pmi_progress *progress);
