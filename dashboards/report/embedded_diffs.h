/* The contexts of a target that report.html can open: those that its lists name, and then the
 * ones that moved most. */
#pragma once

#include "dashboards/report/examples.h"

/* Shared among the targets of a report. */
#define GALLERY_EXHIBITS_MAX 400
#define GALLERY_PER_LIST 10
#define GALLERY_DIFF_MAX_BYTES 32768

struct exhibit {
    const struct kept_row *kept;
    char *text; /* its diff, in whole lines; NULL if there is none */
    bool is_cut;
};

struct gallery {
    struct ranking furthest;
    GArray *exhibits; /* of struct exhibit, the most wanted first */
};

void gallery_init(struct gallery *gallery);
void gallery_fini(struct gallery *gallery);

/* Takes any row that is not `same`. */
void gallery_offer(struct gallery *gallery, struct candidate *candidate);
/* These ask for a row, or the first GALLERY_PER_LIST of a list. The gallery keeps no reference. */
void gallery_want(struct gallery *gallery, const struct kept_row *kept);
void gallery_want_first(struct gallery *gallery, const struct ranking *ranking);
/* Keeps `most` exhibits, and asks `diff_of` (which may be NULL) for their text. */
void gallery_finish(struct gallery *gallery, unsigned most, report_diff_fn diff_of, void *data);
