/* Compares the two listings of a context. */
#pragma once

#include "jit/listing/listing.h"
#include "jit/model/row.h"

/* Cached comparisons are keyed by this. Raise it with any change to what the reader, the
 * normaliser, the estimator, the patterns or the summary make of the same listings. */
#define ANALYSIS_VERSION 4

/* Holds an estimator and scratch space. One thread at a time. */
struct comparer;

/* Without `mask_addresses`, a changed address is a changed constant. */
struct comparer *comparer_new(bool mask_addresses);
void comparer_free(struct comparer *comparer);
/* From now on it gives only statuses and printed figures, with no estimates or patterns. That is
 * several times quicker. */
void comparer_skip_estimates(struct comparer *comparer);

/* Completes a row whose context and outcomes are set. It reads the listing of each side that is
 * OUTCOME_COMPILED into that side's metrics (figures already there stay), making the side
 * OUTCOME_DAMAGED if the listing is not whole or cannot be understood; takes method, tier and
 * minopts from the base's listing, or else the diff's; and sets the status and pattern. */
void comparer_fill_row(struct comparer *comparer, struct row *row,
                       const struct text listings[SIDE_COUNT]);
/* The parsed listing of one side of the last row; all zeroes if that side had none. */
const struct listing *comparer_last_listing(const struct comparer *comparer, enum side side);
