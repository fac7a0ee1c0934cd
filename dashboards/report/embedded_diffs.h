/* The contexts of a target that report.html can open: those that its lists name, and then the
 * ones that moved most. */
#pragma once

#include "dashboards/report/examples.h"

/* Shared among the targets of a report. */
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
    GArray *diffs; /* of struct embedded_diff, the most wanted first */
};

void embedded_diffs_init(struct embedded_diffs *embedded);
void embedded_diffs_fini(struct embedded_diffs *embedded);

/* Takes any row that is not `same`. */
void embedded_diffs_offer(struct embedded_diffs *embedded, struct candidate *candidate);
/* These ask for a row, or the first EMBEDDED_DIFFS_PER_LIST of a list. The embedded diffs keeps no
 * reference. */
void embedded_diffs_want(struct embedded_diffs *embedded, const struct kept_row *kept);
void embedded_diffs_want_first(struct embedded_diffs *embedded, const struct ranking *ranking);
/* Keeps `most` diffs, and asks `diff_of` (which may be NULL) for their text. */
void embedded_diffs_finish(struct embedded_diffs *embedded, unsigned most, report_diff_fn diff_of,
                           void *data);
