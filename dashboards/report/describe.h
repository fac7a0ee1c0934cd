/* Short descriptions of a result, shared by the Markdown report and the terminal summary. */
#pragma once

#include "dashboards/format/format.h"
#include "dashboards/report/report.h"

/* "improved", "mixed, with failures", "no diffs so far (partial: 3 of 10 shards)" */
struct short_text describe_verdict(const struct report *report);

/* "-260 (-0.01%)" for size and spills; for PerfScore, the geomean over the contexts with diffs.
 * An estimate is marked, and follows the printed figure where there are both. */
struct short_text describe_metric(const struct summary *summary, enum headline_metric metric,
                                  enum opts opts);

/* Why a verdict is mixed: "better: Size; worse: Spill weight (est.)". "" for any other. */
struct short_text describe_mix(const struct summary *summary);

/* Why the verdict is what it is: "size got worse but PerfScore (est.) got better". */
struct short_text describe_reason(const struct summary *summary);

/* "178 (80%)" */
struct short_text describe_share(uint64_t part, uint64_t whole);
/* The net change of some contexts, "+4,130"; for PerfScore, their geomean. */
struct short_text describe_change(struct sums sums, unsigned headline);
/* How a row moved in a headline: "Size +512 (+20.00%)", "PerfScore (est.) +50.00%". */
struct short_text describe_rise(const struct row *row, unsigned headline);

/* "44 of 5,120" */
struct short_text describe_diffs(const struct summary *summary);
/* "2 failed, 14 base-only", or "" if every context was compared. */
struct short_text describe_uncompared(const struct summary *summary);

/* The file that reports name for a context: "1234.dasm" in an .mch, or else its assembly or listing
 * file. */
char *describe_place(const struct kept_row *kept);
/* "Type:Method() (Tier1)" */
char *describe_method(const struct row *row);
