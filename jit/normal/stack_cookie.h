/* A method with a stackalloc or a fixed buffer stores a cookie in its frame and checks it before it
 * returns. Each process draws its own value, so a different one is no change to the code. */
#pragma once

#include <stdint.h>

#include "jit/listing/listing.h"

/* The value that the listing compares with a frame slot before it fails fast; 0 if none. */
uint64_t stack_cookie_find(const struct listing *listing);
