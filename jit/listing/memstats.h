/* What JitMemStats prints: a block for each method, or one for the whole process. */
#pragma once

#include "jit/model/metrics.h"

#define MEMSTATS_METHOD_TITLE "Allocations for "

enum memstats_scope {
    MEMSTATS_NONE, /* outside any block, or in "Largest method", which repeats one */
    MEMSTATS_METHOD,
    MEMSTATS_PROCESS,
};

/* The sum of some blocks. All zeroes is empty. */
struct memstats {
    uint64_t methods;
    struct metrics figures; /* METRIC_MEMORY_*; the largest allocation is a maximum */
};

/* Start it as all zeroes. Per-method and per-process blocks count the same memory, so they are
 * summed separately. */
struct memstats_reader {
    struct memstats per_method;
    struct memstats per_process;
    enum memstats_scope scope;
    bool in_table;
};

/* Takes any line of a JIT's output. */
void memstats_read_line(struct memstats_reader *reader, struct text line);
/* The same for many whole lines, and quick where they hold no statistics. */
void memstats_read_lines(struct memstats_reader *reader, struct text lines);
/* The process-wide figures if there were any, or else the methods'. */
const struct memstats *memstats_result(const struct memstats_reader *reader);
void memstats_reader_fini(struct memstats_reader *reader);

void memstats_add(struct memstats *into, const struct memstats *from);
