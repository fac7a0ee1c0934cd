/* Has an engine compile both sides of a job, and compares their listings. */
#pragma once

#include "jit/engines/common/benchmark.h"
#include "protocol/results/comparison.h"
#include "worker/jobs/blame.h"

/* Publishes the packs "base" and "diff" in `result`, and returns the comparison. The caller frees
 * trial->failure either way. */
GBytes *both_compare(const json_t *job, const struct workspace *workspace, json_t *result,
                     struct blame *blame, struct benchmark_trial *trial, GError **error);
