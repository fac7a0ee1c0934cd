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

/* The two sides' processes of a round are alive together, and take turns at their iterations, so
 * that both meet the machine in the same state. Each has a FIFO that it reads and the other writes.
 * A message is an int32_t: the processor that its sender was on, or one of the values below.
 *
 * When it has warmed up, and after each measured iteration, a process sends a message and waits for
 * one; the first time it waits for two. Then it runs on the processor that it was told. */
#define BENCHMARK_OWN_TURNS "in/own-turns"
#define BENCHMARK_OTHER_TURNS "in/other-turns"
#define BENCHMARK_GO_FIRST (-1) /* it stands for the first of those two messages */
#define BENCHMARK_GO_ALONE (-2) /* no further message will come */

/* One fresh process, in which one side's benchmark is measured. Each side has a workspace and a
 * thread of its own. */
struct benchmark_pass {
    const struct engine_workspace *workspace;
    const struct toolchain *toolchain;
    const struct shard_input *input;
    double expected_call_ns; /* it decides how many calls make an iteration */

    /* The engine sets these. The caller frees the first two; the rest hold only without a failure.
     */
    char *failure;
    GArray *iterations_ns;   /* of double, in order: the time of one operation in each */
    double operations;       /* in one call */
    int64_t allocated_bytes; /* for each operation; negative if it is not known */
};
