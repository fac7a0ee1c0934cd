/* What an engine that runs benchmarks says of one. */
#pragma once

#include "jit/engines/common/workspace.h"
#include "jit/model/row.h"

/* From running it briefly, to see what it compiles. The caller frees `failure`. */
struct benchmark_trial {
    char *failure; /* "on the diff side, it threw ..."; or NULL */
    /* Why its time may differ although the JITs gave the same code; NULL if it cannot. */
    const char *doubt;
    double call_ns; /* roughly */
};

/* One fresh process, in which one side's benchmark is measured. */
struct benchmark_pass {
    const struct engine_workspace *workspace;
    const struct toolchain *toolchains; /* one for each side, like the next */
    const struct shard_input *inputs;
    enum side side;
    bool is_first;           /* nothing is in place yet */
    double expected_call_ns; /* it decides how many calls make an iteration */

    /* The engine sets these. The caller frees `failure`; the rest hold only without one. */
    char *failure;
    double operation_ns;
    double call_ns;
    int64_t allocated_bytes; /* for each operation; negative if it is not known */
};
