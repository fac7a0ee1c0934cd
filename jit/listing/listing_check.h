/* Finds listings that have lost a stretch from their middle, as when a disk was full for a moment.
 */
#pragma once

#include "base/text.h"

/* False if the code bytes that a listing prints do not add up to its size, or if the lines of a
 * jump table do not line up. True for a listing without code bytes. In a method with aligned loops,
 * missing bytes cannot be told from padding. */
bool listing_adds_up(struct text listing);
