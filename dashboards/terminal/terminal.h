/* The short summary that a command prints. */
#pragma once

#include "dashboards/report/report.h"

char *terminal_summary(const struct report *report, bool colour);
