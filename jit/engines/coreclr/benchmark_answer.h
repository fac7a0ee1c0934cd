/* What the benchmark driver answers: lines of fields, with tabs between.
 *
 *   list       debug                  the assembly was built without optimisation
 *              benchmark CLASS NAME   one case
 *              listed                 that was all
 *   exercise   method NAME            the benchmark's own
 *              exercising             set-up is over
 *              call NANOSECONDS       about what a call took, at the end
 *              settled                the JIT had nothing more to do
 *              finished               clean-up is over
 *   time       iteration NANOSECONDS  for each operation
 *              operations COUNT       in a call
 *              allocated BYTES        for each operation; this is the last line
 *   any        failure REASON
 *
 * When it exercises a case, these are among the shim's records. */
#pragma once

#include "jit/engines/coreclr/session.h"

struct benchmark_answer {
    GPtrArray *cases; /* of GStrv: a class and a name */
    GArray *iterations_ns;
    double call_ns;
    double operations;
    double allocated;
    bool is_debug;
    bool has_settled;
    bool is_whole;
    char *method;
    char *failure;
};

void benchmark_answer_init(struct benchmark_answer *answer);
void benchmark_answer_add_lines(struct benchmark_answer *answer, struct text lines);
void benchmark_answer_fini(struct benchmark_answer *answer);

/* Why the process gave no whole answer; NULL if it gave one. */
char *benchmark_answer_explain(const struct benchmark_answer *answer,
                               const struct host_process *process);
