/* The principal edit of a changed context, abstract enough that other contexts share it.
 * docs/patterns.md describes the method and the notation. */
#pragma once

#include "jit/model/row.h"
#include "jit/model/target.h"

/* A pattern is one line of ASCII, no longer than PATTERN_MAX_BYTES: a few steps with a separator
 * between them. A step starts with "- " for a removal, "+ " for an addition, or "~ " for a remark.
 */
#define PATTERN_SEPARATOR "; "
#define PATTERN_MAX_BYTES 400

/* Sets row->pattern and row->pattern_is_whole from each side's normaliser_text(). Listings that
 * show no code leave the row without a pattern. */
void pattern_find(struct row *row, enum arch arch, const struct text code[SIDE_COUNT]);
