/* A finished report of benchmarks, for people. */
#pragma once

#include "dashboards/report/bench.h"

char *bench_text_terminal(const struct report *report, bool colour);
/* Diffs are left out first, and then rows, until it fits. It fails if the opening does not. */
char *bench_text_markdown(const struct report *report, size_t max_bytes, GError **error);
