/* A result, ready for the dashboards to render. It is built from summaries and the rows that
 * are not `same`, in any order, and keeps only bounded lists of the rows. */
#pragma once

#include "dashboards/report/distribution.h"
#include "dashboards/report/embedded_diffs.h"
#include "dashboards/report/families.h"
#include "dashboards/report/grouping.h"
#include "dashboards/report/join.h"
#include "dashboards/report/patterns.h"
#include "dashboards/report/problems.h"
#include "dashboards/report/statistics.h"
#include "dashboards/report/top_changes.h"
#include "dashboards/report/verdict.h"
#include "jit/model/notice.h"
#include "protocol/results/cost.h"

struct gate;

/* Which JIT ran, for one side of one target. */
struct report_jit {
    enum side side;
    const char *target;
    const char *label;   /* the side as the user named it */
    const char *engine;  /* its name */
    const char *file;    /* "libclrjit_unix_x64_x64.so" */
    const char *version; /* NULL if the library does not say */
    const char *digest;
    GStrv options;
    GStrv forced_options; /* those that jitfarm added */
    GStrv arguments;
};

/* The summed changes of the contexts with diffs in one assembly or listing file. */
struct report_file {
    const char *collection;
    const char *name;
    fixed fall[HEADLINE_RANKED_COUNT];
    fixed rise[HEADLINE_RANKED_COUNT];
    fixed base[HEADLINE_RANKED_COUNT]; /* over all of its compared contexts */
    /* If only one of two builds has it, the contexts and bytes of code that this side compiled. */
    bool is_lone;
    uint64_t lone_contexts[SIDE_COUNT];
    fixed lone_bytes[SIDE_COUNT];
};

struct report_collection {
    const char *name;
    bool is_benchmarks; /* its name says so */
    bool is_workload;
    bool has_two_builds; /* so a context that only one side has is a new or a removed method */
    struct summary *summary;
    struct top_changes top_changes;
    struct examples examples;
    GHashTable *files;         /* from name to struct report_file */
    unsigned damaged_files;    /* left out of the run */
    unsigned incomplete_files; /* they need something that is missing */
    struct cost costs[COST_KIND_COUNT];
    unsigned shards_with_costs;
};

struct report_target {
    const char *name;
    struct summary *summary; /* of all its collections */
    GPtrArray *collections;  /* of struct report_collection */
    struct spread spreads[HEADLINE_COUNT];
    struct distribution distributions[HEADLINE_RANKED_COUNT];
    struct embedded_diffs embedded;
    struct top_changes top_changes;
    struct patterns patterns;
    struct groups groups[GROUPING_COUNT]; /* empty unless the report has that grouping */
    struct problems problems;
    struct ranking uncompared;               /* the largest contexts that only one side compiled */
    struct ranking lone_methods[SIDE_COUNT]; /* the largest that only this side's build has */
    struct ranking worth_timing;             /* the changed methods of benchmark collections */
};

/* The dashboards read it once it is finished. Names of targets, collections and files are
 * interned. */
struct report {
    GPtrArray *targets; /* of struct report_target */
    GPtrArray *jits;    /* of struct report_jit, as they were added */
    GPtrArray *joins;   /* of struct join, finished: the first target with each other one */
    GPtrArray *notices[NOTICE_KIND_COUNT]; /* of strings, sorted, each once */
    bool groupings[GROUPING_COUNT];        /* those asked for; set them before adding rows */
    bool is_lean; /* skip embedded diffs and joins; set it before adding rows */
    struct families families;
    unsigned shards_done;
    unsigned shards_total;
    char *lost_diffs; /* why some examples have no diff; or NULL */

    /* For the views of its kind of run; see dashboards/kinds/views.h. */
    int64_t run;
    const char *fingerprint; /* borrowed: the run's, for commands in report.html; or NULL */
    GStrv
        source_words; /* borrowed: the flags that another command needs to find the run; or NULL */
    const struct kind_views *views;
    const char *own_verdict; /* replaces the verdict if the run compares no code; or NULL */
    void *own;               /* the views' private state; may be NULL, like the rest */
    GDestroyNotify free_own;
    void (*on_row)(void *own, const struct report_source *source, const struct row *row);
    void (*on_finish)(struct report *report, report_diff_fn diff_of, void *data);
    void (*check_gate)(const struct gate *gate, struct report *report); /* in place of the usual */
    void (*extend_json)(const struct report *report, json_t *json);
};

struct report *report_new(void);
void report_free(struct report *report);

void report_add_jit(struct report *report, const struct report_jit *jit);
/* Unlike the other report_add functions, this may be called on a finished report. */
void report_add_notice(struct report *report, enum notice_kind kind, const char *text);
struct report_collection *report_add_collection(struct report *report, const char *target,
                                                const char *collection);
/* For an assembly that only one of two builds has. */
void report_add_lone_file(struct report *report, const struct report_source *source);
/* While shards_done < shards_total, the report is marked as partial. */
void report_set_progress(struct report *report, unsigned shards_done, unsigned shards_total);

/* Several summaries may have one source; they add up. */
void report_add_summary(struct report *report, const struct report_source *source,
                        const struct summary *summary);
/* `costs` is from the head of a shard's table, and may be NULL. */
void report_add_costs(struct report *report, const struct report_source *source,
                      const json_t *costs);
/* For the lists and examples only: totals come from the summaries. Ignores a `same` row. */
void report_add_row(struct report *report, const struct report_source *source,
                    const struct row *row);

/* Chooses the examples and asks `diff_of` (which may be NULL) for their text. Add nothing after. */
void report_finish(struct report *report, report_diff_fn diff_of, void *data);
/* Takes the first failure of that `diff_of`, which may be NULL. */
void report_note_lost_diffs(struct report *report, GError *failure);

/* Whether a context failed, or there is a NOTICE_FAILURE. */
bool report_has_failures(const struct report *report);
/* The same, or a listing is damaged. */
bool report_has_failed(const struct report *report);
uint64_t report_status_count(const struct report *report, enum status status);
bool report_has_crossed_gates(const struct report *report);
bool report_has_several_collections(const struct report *report); /* in any target */
bool report_is_partial(const struct report *report);
enum verdict report_verdict(const struct report *report);
/* The word for a verdict on the report, or on a part of it. */
const char *report_verdict_name(const struct report *report, enum verdict verdict);

/* The files of a target by their net change in a ranked headline, largest first. With `rose`, those
 * that rose or whose rises and falls cancel; else those that fell. The caller unrefs the array; the
 * files are borrowed. */
GPtrArray *report_top_files(const struct report_target *target, unsigned headline, bool rose);
