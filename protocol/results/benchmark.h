/* The result for one benchmark: a zstd frame of JSON, and then the comparison of the code that it
 * ran. docs/formats.md has the layout. */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "base/text.h"
#include "jit/model/row.h"

/* Stored runs keep their benchmarks: a new format must leave this one readable. */
#define BENCHMARK_FORMAT 1

/* In the order of a report. */
enum benchmark_status {
    BENCHMARK_SLOWER,
    BENCHMARK_FASTER,
    BENCHMARK_FAILED,
    BENCHMARK_INCONCLUSIVE,
    BENCHMARK_NO_CHANGE,
    BENCHMARK_SAME_CODE,
    BENCHMARK_UNTIMED, /* between its trial and its timing; in no report */
    BENCHMARK_STATUS_COUNT,
};

/* One fresh process of each side. */
struct round {
    double ns[SIDE_COUNT];         /* for an operation */
    int64_t allocated[SIDE_COUNT]; /* bytes, likewise; negative if not known */
};

/* The diff's time over the base's. All zero if there were too few rounds. */
struct ratio {
    double estimate;
    double low;
    double high;
};

/* Owns what it points to. The strings may be NULL. */
struct benchmark {
    enum benchmark_status status;
    char *reason; /* why it failed, or else why it was timed */
    char *processor;
    double call_ns; /* from its trial */
    GArray *rounds; /* of struct round */
    struct ratio ratio;
    GBytes *comparison;
};

struct benchmark benchmark_new(void);
void benchmark_fini(struct benchmark *benchmark);

const char *benchmark_status_name(enum benchmark_status status);

GBytes *benchmark_write(const struct benchmark *benchmark);
/* `benchmark` is from benchmark_new(). */
bool benchmark_read(struct benchmark *benchmark, GBytes *file, GError **error);

/* One side's figures over the rounds. */
struct benchmark_side {
    double ns;         /* the median; 0 without rounds */
    int64_t allocated; /* the median; negative if not known, like the next two */
    int64_t allocated_least;
    int64_t allocated_most;
};

struct benchmark_side benchmark_side_of(const struct benchmark *benchmark, enum side side);
/* The change in bytes; 0 unless every process of one side allocated more than all of the other. */
int64_t benchmark_allocation_change(const struct benchmark *benchmark);
