/* A result, ready for the dashboards to render. It is built from summaries and the rows that
 * are not `same`, in any order, and keeps only bounded lists of the rows. */
#pragma once

#include "protocol/summary.h"

/* Where a summary or a row comes from. The report copies what it keeps. */
struct report_source {
    const char *target; /* sections appear in the order of report_add_collection() */
    const char *collection;
    const char *file; /* the assembly or listing file; NULL in an .mch, where each row is N.dasm */
    unsigned shard;   /* the caller's own number, handed back to report_diff_fn */
};

/* Which JIT ran, for one side of one target. */
struct report_jit {
    enum side side;
    const char *target;
    const char *label;   /* the side as the user named it */
    const char *engine;  /* "crossgen2" */
    const char *file;    /* "libclrjit_unix_x64_x64.so" */
    const char *version; /* NULL if the library does not say */
    const char *digest;
    GStrv options;
    GStrv forced_options; /* those that jitfarm added */
    GStrv arguments;
};

enum notice_kind {
    NOTICE_FAILURE, /* an engine died, or a shard could not be done; shown first */
    NOTICE_WARNING, /* the result may not mean what the user thinks */
    NOTICE_SKIP,    /* a file that was left out, and why */
    NOTICE_NOTE,
};

/* A row's diff text, as listing_diff() gives it, or NULL if there is none. */
typedef char *(*report_diff_fn)(const struct report_source *source, const struct row *row,
                                void *data);

struct report;

struct report *report_new(void);
void report_free(struct report *report);

void report_add_jit(struct report *report, const struct report_jit *jit);
void report_add_notice(struct report *report, enum notice_kind kind, const char *text);
void report_add_collection(struct report *report, const char *target, const char *collection);
/* While shards_done < shards_total, the report is marked as partial. */
void report_set_progress(struct report *report, unsigned shards_done, unsigned shards_total);

/* Several summaries may have one source; they add up. */
void report_add_summary(struct report *report, const struct report_source *source,
                        const struct summary *summary);
/* For the lists and examples only: totals come from the summaries. */
void report_add_row(struct report *report, const struct report_source *source,
                    const struct row *row);

/* Chooses the examples and asks `diff_of` (which may be NULL) for their text. Add nothing after. */
void report_finish(struct report *report, report_diff_fn diff_of, void *data);

/* Whether a context failed, or there is a NOTICE_FAILURE. */
bool report_has_failures(const struct report *report);
