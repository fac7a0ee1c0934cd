/* A report of benchmarks as data. docs/benchmarks.md describes the keys and the columns. */
#pragma once

#include "dashboards/report/bench.h"

/* Gives report.json its "bench", and the title that goes with it. */
void bench_extend_json(const struct report *report, json_t *json);
/* bench.csv */
char *bench_to_csv(const struct report *report);
