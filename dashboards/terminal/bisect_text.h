/* The JSON of coordinator/client/bisect.h, for a terminal. */
#pragma once

#include <jansson.h>

/* Lists the regressions under the JIT that introduced them: the largest `most` for each JIT, or all
 * if `most` is 0. */
char *bisect_text(const json_t *bisect, unsigned most);
