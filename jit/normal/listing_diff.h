/* Listings as people compare them: without code bytes, offsets or handle numbers. */
#pragma once

#include "jit/model/row.h"

/* What else to show. */
enum listing_view {
    VIEW_COMMENTS = 1,
    VIEW_GC = 2,
    VIEW_ADDRESSES = 4,
    VIEW_ENCODINGS = 8, /* code bytes, handles, types as spelled, and the unwind and EH tables */
};

/* The hunks of a unified diff, as valid UTF-8; "" if the views are equal. A side with no listing
 * has an empty text. `view` is a set of enum listing_view. Labels that stand at the same place get
 * the base's name. A change that the view would hide altogether is shown with VIEW_ENCODINGS. */
char *listing_diff(const struct text listings[SIDE_COUNT], unsigned view, unsigned context_lines);

/* The status of two listings, or of some lines out of each, whole or not. */
enum status listing_diff_status(const struct text listings[SIDE_COUNT], bool mask_addresses);

/* The hunks for any two texts, such as JitDumps. */
char *text_diff(struct text base, struct text diff, unsigned context_lines);
