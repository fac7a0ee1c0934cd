/* The first screen of report.md and comment.md. */
#pragma once

#include "dashboards/format/markdown.h"
#include "dashboards/report/report.h"

/* With the folds that follow it and the lines that posting adds, a comment shows at most 80. */
#define OPENING_MAX_LINES 64

enum brevity {
    BREVITY_NONE,
    BREVITY_NO_CODE, /* one line of each kind, and no diff */
    BREVITY_TOTALS,  /* the totals, and counts of the rest */
};

/* What the opening shows, so that the rest of the document need not repeat it. */
struct opening {
    unsigned notices[NOTICE_KIND_COUNT]; /* how many of shared_notices() it shows */
    unsigned remarks;                    /* and of shared_remarks() */
    unsigned patterns;                   /* and of the families */
    bool has_whole_example;              /* all of the first family's diff */
};

struct opening opening_write(GString *out, const struct report *report, enum brevity brevity);

/* Its parts, in order. Each shows at most `most` entries of a list. */

/* verdict.c */
void opening_verdict(struct markdown *md, const struct report *report);
/* alerts.c: gates, failures, what was not compared, and other notices. */
void opening_alerts(struct markdown *md, const struct report *report, unsigned most,
                    struct opening *opening);
/* targets.c: the table of totals, and the remarks on it. */
void opening_totals(struct markdown *md, const struct report *report, unsigned most_rows);
void opening_remarks(struct markdown *md, const struct report *report, unsigned most,
                     struct opening *opening);
/* builds.c: what the totals leave out of a library change. */
void opening_builds(struct markdown *md, const struct report *report, unsigned most);
/* families.c: the leading patterns, and up to `diff_lines` of the first one's example. */
void opening_patterns(struct markdown *md, const struct report *report, unsigned most,
                      unsigned diff_lines, struct opening *opening);
/* regressions.c */
void opening_regressions(struct markdown *md, const struct report *report, unsigned most);
