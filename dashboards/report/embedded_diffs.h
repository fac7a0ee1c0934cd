/* Chooses the contexts of a target whose diffs are embedded in report.html: first those that its
 * lists name, then those whose size changed most. */
#pragma once

#include "dashboards/report/examples.h"

/* The total for a report, divided among its targets. */
#define EMBEDDED_DIFFS_MAX 400
#define EMBEDDED_DIFFS_PER_LIST 10
#define EMBEDDED_DIFF_MAX_BYTES 32768

struct embedded_diff {
    const struct kept_row *kept;
    char *text; /* its diff, in whole lines; NULL if there is none */
    bool is_cut;
};

struct embedded_diffs {
    struct ranking furthest;
    GArray *diffs; /* of struct embedded_diff, in order of priority */
};

void embedded_diffs_init(struct embedded_diffs *embedded);
void embedded_diffs_fini(struct embedded_diffs *embedded);

/* Takes any row that is not `same`. */
void embedded_diffs_offer(struct embedded_diffs *embedded, struct candidate *candidate);
/* These reserve a place for a row, or for the first EMBEDDED_DIFFS_PER_LIST rows of a list. The
 * rows are borrowed. */
void embedded_diffs_want(struct embedded_diffs *embedded, const struct kept_row *kept);
void embedded_diffs_want_first(struct embedded_diffs *embedded, const struct ranking *ranking);
/* Keeps `most` diffs, and asks `diff_of` (which may be NULL) for their text. */
void embedded_diffs_finish(struct embedded_diffs *embedded, unsigned most, report_diff_fn diff_of,
                           void *data);
