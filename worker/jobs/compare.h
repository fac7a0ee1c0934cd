/* The compare job: two packs in, a comparison out. */
#pragma once

#include "protocol/results/comparison.h"
#include "protocol/results/pack.h"
#include "worker/jobs/job.h"

json_t *compare_job(const json_t *job, const struct workspace *workspace, GError **error);

/* Adds a row for every context that either pack has, and a notice if an engine did not finish.
 * `cancel` may be NULL. */
bool compare_packs(struct pack *const packs[SIDE_COUNT], bool mask_addresses,
                   const atomic_bool *cancel, struct comparison_writer *out, GError **error);
