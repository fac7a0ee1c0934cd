/* One metric by file and by method, in jit-analyze's terms: a method is all the contexts of one
 * name in one file, and one that a side lacks may be "reconciled" as a change from or to 0. */
#pragma once

#include "dashboards/jit_analyze/named_metric.h"

/* If some contexts of a name fell and others rose, the two groups are listed as separate methods.
 */
struct method_delta {
    const struct analysis_file *file;
    GPtrArray *contexts;
    char *name; /* with its tier, and printable */
    struct pair sum;
    unsigned counts[SIDE_COUNT]; /* of its contexts that each side has */
    unsigned namesakes;          /* the contexts of the name, if this is only a part of them */
    bool address_only;
};

struct file_delta {
    const struct analysis_file *file;
    struct pair sum;
    GPtrArray *contexts; /* those in the sum, by name */
    GPtrArray *methods;  /* those that moved, or that one side lacks; the largest rise first */
    unsigned methods_in_both;
    unsigned unique_methods[SIDE_COUNT];
};

struct deltas {
    const struct named_metric *metric;
    struct measure measure;
    GArray *files;     /* struct file_delta, for each file that both sides have */
    struct pair total; /* unknown if no context has the metric */
    fixed address_only_delta;
    double relative_total; /* the sum of the methods' relative changes; a base of 0 counts as 1 */
    unsigned unchanged_methods;
    unsigned unique_methods[SIDE_COUNT];
    fixed unique_totals[SIDE_COUNT];
    bool paired_by_order; /* some file has several contexts of one name */
};

void deltas_init(struct deltas *deltas, const struct analysis *analysis,
                 const struct named_metric *metric, bool reconcile);
void deltas_fini(struct deltas *deltas);

/* The sum of a measure over some contexts; unknown if none has it. */
struct pair deltas_sum(const GPtrArray *contexts, struct measure measure);
/* Whether any of the twelve metrics differs between a file's two sides. */
bool deltas_file_moved(const struct file_delta *file);
/* "Type:Name(int) (Tier1)", printable. */
char *deltas_method_name(const struct row *row);
/* Orders pointers to contexts by method and tier. */
int deltas_compare_names(const void *one, const void *other);

static inline fixed pair_delta(struct pair pair)
{
    return pair.diff - pair.base;
}
