/* The integer registers of x86, x64, arm32 and arm64, by name. */
#pragma once

#include "base/text.h"

#define REGISTER_NONE (-1)
#define REGISTER_RDX 2

/* All widths of one register have one number: "rax" and "al", or "x16", "w16" and "xip0". Numbers
 * follow the JIT's order, and mean something only within one architecture. */
int register_number(struct text name);
