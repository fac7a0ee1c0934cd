/* Tells a constant from an address of the same magnitude by how the code uses it: nothing
 * multiplies by an address, or masks with one. */
#pragma once

#include "jit/listing/listing_line.h"

/* Whether the value in the register `name` is next used in that way. `cursor` stands after the
 * instruction that loaded it. */
bool constant_use_follows(struct listing_cursor cursor, struct text name);

/* The same for a large immediate that ends `line`; `after` stands after that line. */
bool constant_use_of_immediate(const struct listing_line *line, const struct listing_cursor *after);
