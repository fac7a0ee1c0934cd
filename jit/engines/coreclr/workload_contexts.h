/* Turns the records of one run of a workload into contexts. A context's repro is its method, as
 * JitDisasm takes it. */
#pragma once

#include "jit/engines/coreclr/session.h"

/* `perf_map` is the runtime's list of the code that it made. It has the full signatures, which tell
 * apart overloads that a listing does not. */
void workload_contexts_take(struct session *session, const struct host_process *process,
                            struct text perf_map);
