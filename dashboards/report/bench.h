/* The benchmarks of a run, each with the changed methods that may explain it. */
#pragma once

#include "dashboards/report/gates.h"
#include "protocol/results/benchmark.h"

#define BENCH_METHODS_KEPT 5
#define GATE_TIME "time"
#define GATE_ALLOCATION "allocation"

struct bench_entry {
    const char *name; /* interned */
    const char *target;
    struct benchmark result; /* without its comparison */
    uint64_t changed_count;
    struct ranking changed;          /* the most telling first */
    char *diffs[BENCH_METHODS_KEPT]; /* of those, if its time or allocation moved; or NULL */
};

struct bench {
    GPtrArray *entries;  /* of struct bench_entry; in the order of a report once that is finished */
    GHashTable *by_name; /* interned */
    unsigned counts[BENCHMARK_STATUS_COUNT];
    double threshold_percent;
};

/* Makes a struct bench the report's own state, and hooks it in. `settings` are the plan's. */
void bench_begin(struct report *report, const json_t *settings);
/* `result` is NULL for a shard that could not be done, and `failure` then says why. */
bool bench_add_result(struct report *report, const struct report_source *source, GBytes *result,
                      const char *failure, GError **error);

/* Whether its time or its allocation is known to have changed. */
bool bench_entry_has_moved(const struct bench_entry *entry);
/* "1 slower, 2 faster and 37 same-code, of 40 benchmarks" */
char *bench_describe(const struct report *report);

/* An ERROR_INPUT unless each gate is one that benchmarks have. */
bool bench_gates_fit(const GArray *gates, GError **error);
void bench_gates_check(const struct gate *gate, struct report *report);
