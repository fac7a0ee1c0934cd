/* Compares the two sides' packs of a shard, context by context. */
#pragma once

#include "jit/model/method_filter.h"
#include "protocol/results/comparison.h"
#include "protocol/results/pack.h"
#include "worker/sandbox/workspace.h"

struct compare_settings {
    bool mask_addresses;
    struct method_filter *methods; /* may be NULL, like the next */
    const atomic_bool *cancel;
    unsigned threads; /* the most to use; 0 is 1 */
};

bool compare_packs(struct pack *const packs[SIDE_COUNT], const struct compare_settings *settings,
                   struct comparison_writer *out, GError **error);
/* The same, with the settings that a job holds. */
bool compare_for_job(const json_t *job, const struct workspace *workspace,
                     struct pack *const packs[SIDE_COUNT], struct comparison_writer *out,
                     GError **error);

/* Fetches the packs that a job names. Free them afterwards, even on failure. */
bool compare_open_packs(const json_t *job, const struct workspace *workspace,
                        struct pack *packs[SIDE_COUNT], GError **error);
