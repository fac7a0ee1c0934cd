/* The result of a replay, for a terminal. */
#pragma once

#include "dashboards/report/report.h"

/* A line of counts for each collection, and one for each distinct failure. */
char *replay_text(const struct report *report, int64_t run, const char *options);
