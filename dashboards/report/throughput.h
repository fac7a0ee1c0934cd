/* The results of a timing pass, beyond the totals in its report. */
#pragma once

#include "dashboards/report/report.h"
#include "protocol/results/cost.h"

/* One collection for one target. */
struct throughput_part {
    const struct report_target *target;
    const struct report_collection *collection;
    unsigned shards; /* how many shards measured any cost */
    struct cost costs[COST_KIND_COUNT];
    /* The most precise cost and memory metrics that the contexts have; NULL for none. */
    const char *context_cost_metric;
    const char *memory_metric;
    /* The contexts in which those two metrics rose most. */
    struct ranking costliest;
    struct ranking hungriest;
};

struct throughput {
    const struct report *report;
    int64_t run;
    unsigned rounds;
    GArray *parts; /* of struct throughput_part, in the report's order */
};

/* The report must have its totals already, and must outlive the result. */
struct throughput *throughput_new(const struct report *report, int64_t run, unsigned rounds);
void throughput_free(struct throughput *throughput);

void throughput_add_row(struct throughput *throughput, const struct report_source *source,
                        const struct row *row);

/* The most reliable kind of cost that all of the part's shards measured; COST_KIND_COUNT if there
 * is none. */
enum cost_kind throughput_cost_kind(const struct throughput_part *part);
/* Over the contexts that have the metric on both sides. */
struct sums throughput_sums(const struct throughput_part *part, const char *metric);
