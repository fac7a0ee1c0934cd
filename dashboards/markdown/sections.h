/* The sections of the Markdown reports. Each appends nothing when it has nothing to say. */
#pragma once

#include "dashboards/format/markdown.h"
#include "dashboards/report/report.h"

/* overview.c: across targets. A list stops after `most` entries and says how many are left. */
void section_failures(struct markdown *md, const struct report *report, unsigned most);
void section_targets(struct markdown *md, const struct report *report);
void section_remarks(struct markdown *md, const struct report *report);
void section_notices(struct markdown *md, const struct report *report, enum notice_kind kind,
                     unsigned most);
void section_jits(struct markdown *md, const struct report *report);
void section_rest(struct markdown *md, uint64_t total, uint64_t shown, const char *noun);

/* totals.c: the opening lines and totals of a target's section. */
void section_contexts(struct markdown *md, const struct report *report,
                      const struct report_target *target);
void section_statistics(struct markdown *md, const struct report_target *target);
/* Overall, MinOpts and FullOpts. */
void section_totals(struct markdown *md, const struct report_target *target, unsigned headline);

/* patterns.c: the common patterns, with a diff for the first `examples` of them; and the --group-by
 * tables. */
void section_patterns(struct markdown *md, const struct report_target *target, unsigned examples,
                      unsigned lines);
void section_groups(struct markdown *md, const struct report_target *target, unsigned most);

/* examples.c: at most `most` example diffs for each collection. */
void section_examples(struct markdown *md, const struct report_target *target, unsigned most);
/* The context's name, which `jitfarm show` takes, and its figures on both sides. */
void section_context_figures(struct markdown *md, const struct row *row);

/* details.c: tables by collection. */
void section_moves(struct markdown *md, const struct report_target *target, unsigned headline);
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
