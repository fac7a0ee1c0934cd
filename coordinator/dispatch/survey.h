/* How the farm stands at this moment. */
#pragma once

#include "coordinator/dispatch/exchange.h"

/* See dispatcher_snapshot(). */
json_t *survey_farm(const struct exchange *exchange, uint64_t now_ms);
/* See dispatcher_why_waiting(). */
char *survey_why_waiting(const struct exchange *exchange, int64_t run, const char *const *hosts,
                         uint64_t now_ms);
