/* One round of a benchmark: a fresh process of each side. */
#pragma once

#include "jit/engines/common/benchmark.h"
#include "worker/sandbox/workspace.h"

struct bench_side {
    struct workspace workspace; /* below the job's */
    struct benchmark_pass pass;
};

/* `sides` must be zeroed. End them with bench_round_close() even after a failure. */
bool bench_round_open(struct bench_side sides[SIDE_COUNT], const struct workspace *workspace,
                      const struct toolchain toolchains[SIDE_COUNT],
                      const struct shard_input inputs[SIDE_COUNT], GError **error);
void bench_round_close(struct bench_side sides[SIDE_COUNT]);

/* Leaves the results in each side's pass, until the next call. Unless they `take_turns`, `first`
 * runs to its end before the other starts. */
bool bench_round_run(struct bench_side sides[SIDE_COUNT], enum side first, bool take_turns,
                     double expected_call_ns, GError **error);
