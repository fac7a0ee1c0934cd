/* The sections of the Markdown reports. Each appends nothing when it has nothing to say. */
#pragma once

#include "dashboards/markdown/opening.h"
#include "dashboards/report/shared.h"

/* overview.c: across targets. A list stops after `most` entries and says how many are left. */
void section_failures(struct markdown *md, const struct report *report, unsigned most);
void section_failed_contexts(struct markdown *md, const struct report *report, unsigned most);
void section_notices(struct markdown *md, const struct report *report, enum notice_kind kind,
                     unsigned most);
/* The remarks and notices that the opening only counted. */
void section_unshown(struct markdown *md, const struct report *report,
                     const struct opening *opening, unsigned most);
/* One item of a list. */
void section_notice(struct markdown *md, enum notice_kind kind, const char *text);
void section_remark(struct markdown *md, const struct shared *remark);
const char *section_notice_noun(enum notice_kind kind);
/* A name as code, cut short if it is very long. */
void section_name(struct markdown *md, const char *name);
void section_jits(struct markdown *md, const struct report *report);
void section_rest(struct markdown *md, uint64_t total, uint64_t shown, const char *noun);

/* totals.c: the opening lines and totals of a target's section. */
void section_contexts(struct markdown *md, const struct report *report,
                      const struct report_target *target);
void section_statistics(struct markdown *md, const struct report_target *target);
/* Overall, MinOpts and FullOpts. */
void section_totals(struct markdown *md, const struct report_target *target, unsigned headline);
/* Those of them that add to the statistics and to each other. */
void section_distinct_totals(struct markdown *md, const struct report_target *target,
                             unsigned headline);

/* families.c: the first `most` patterns of the run, with a diff for the first `examples` of them,
 * less what the opening shows. */
void section_families(struct markdown *md, const struct report *report,
                      const struct opening *opening, unsigned most, unsigned examples,
                      unsigned diff_lines);

/* patterns.c: a target's common patterns as they are stored, and the --group-by tables. */
void section_patterns(struct markdown *md, const struct report_target *target, unsigned lines);
void section_groups(struct markdown *md, const struct report_target *target, unsigned most);

/* builds.c */
void section_builds(struct markdown *md, const struct report_target *target, unsigned most);

/* examples.c: at most `most` example diffs for each collection, each of at most `diff_lines`. */
void section_examples(struct markdown *md, const struct report_target *target, unsigned most,
                      unsigned diff_lines);
/* The context's name, which `jitfarm show` takes, and its figures on both sides. */
void section_context_figures(struct markdown *md, const struct row *row);

/* details.c: tables by collection. */
void section_moves(struct markdown *md, const struct report_target *target, unsigned headline);
/* The same without the collections where nothing moved. */
void section_own_moves(struct markdown *md, const struct report_target *target, unsigned headline);
void section_context_information(struct markdown *md, const struct report_target *target);
void section_accounts(struct markdown *md, const struct report_target *target);
void section_passed_over(struct markdown *md, const struct report_target *target, unsigned most);

/* counters.c: the measures that are not headline metrics. */
void section_counters(struct markdown *md, const struct report_target *target, unsigned most);
void section_memory(struct markdown *md, const struct report_target *target, unsigned most);

/* lists.c: in jit-analyze's layout. */
void section_top_lists(struct markdown *md, const struct report_target *target, unsigned headline,
                       unsigned most);
void section_list_line(GString *text, const struct kept_row *kept, unsigned headline,
                       bool name_collection);
void section_collection_lists(struct markdown *md, const struct report_collection *collection);
void section_worth_timing(struct markdown *md, const struct report_target *target, unsigned most);
void section_uncompared(struct markdown *md, const struct report_target *target);
