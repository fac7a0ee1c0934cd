/* A listing for an ordinary diff tool. */
#pragma once

#include "base/text.h"

/* All that the JIT printed, less the code bytes and the offsets of instruction groups, which
 * would mark every line after the first change. */
char *diffable_listing(struct text printed);
