/* The JSON of coordinator/client/bisect.h, for a terminal. */
#pragma once

#include <jansson.h>

/* The regressions by the JIT that brought them, the largest `most` of each; 0 lists all. */
char *bisect_text(const json_t *bisect, unsigned most);
