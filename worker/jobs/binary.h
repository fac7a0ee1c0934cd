/* The jobs that take a shard from its slice to its comparison on one worker. */
#pragma once

#include "protocol/results/comparison.h"
#include "jit/engines/superpmi/slice.h"

/* JOB_BINARY: superpmi compares the two JITs itself, and only what differs is listed. */
json_t *joint_binary_job(const json_t *job, const struct workspace *workspace, GError **error);
/* JOB_REPLAY: the diff side's JIT runs without listings, and both sides get its outcomes. */
json_t *joint_replay_job(const json_t *job, const struct workspace *workspace, GError **error);

/* For the two jobs: */

struct joint {
    struct toolchain toolchains[SIDE_COUNT];
    struct slice slices[SIDE_COUNT]; /* the same contexts; what is settled goes into the packs */
    bool mask_addresses;
    struct comparison_writer *comparison;
};

typedef bool (*joint_fn)(struct joint *joint, GError **error);

/* The folder of a side's tools. */
const char *joint_tools(enum side side);
/* Puts the files in place, calls `work` and publishes what it leaves. */
json_t *joint_run(const json_t *job, const struct workspace *workspace, joint_fn work,
                  GError **error);
/* Gives a side of `row` the outcome and note of `replayed`, and the row its name if it has none. */
void joint_fill_side(struct row *row, enum side side, const struct replayed *replayed);
