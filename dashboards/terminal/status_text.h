/* What `jitfarm status` prints. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* `runs` and `farm` are as /api/v1/runs and /api/v1/farm give them. `farm` may be NULL. */
char *status_text(const json_t *runs, const json_t *farm, bool lists_workers);
