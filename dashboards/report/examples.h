/* Chooses the contexts of a collection whose diffs a report shows. */
#pragma once

#include "dashboards/report/headline.h"
#include "dashboards/report/ranking.h"

#define EXAMPLES_MAX 12
#define EXAMPLE_CONTEXT_LINES 3
#define EXAMPLE_MAX_LINES 150
#define EXAMPLE_MAX_BYTES 12000

/* A row's diff text, as listing_diff() gives it, or NULL if there is none. */
typedef char *(*report_diff_fn)(const struct report_source *source, const struct row *row,
                                unsigned context_lines, void *data);

struct example {
    const struct kept_row *kept;
    unsigned headline; /* what it is an example of */
    char *text;        /* whole lines; "..." ends a diff that was cut */
};

struct examples {
    struct ranking moved[HEADLINE_RANKED_COUNT][2]; /* falls, then rises */
    struct ranking same_size;
    /* Set by examples_choose(). The most informative come first, so a short report takes those. */
    struct example chosen[EXAMPLES_MAX];
    unsigned count;
};

void examples_init(struct examples *examples);
void examples_fini(struct examples *examples);
void examples_offer(struct examples *examples, struct candidate *candidate,
                    const struct pair pairs[HEADLINE_COUNT]);
void examples_choose(struct examples *examples, report_diff_fn diff_of, void *data);

/* Takes ownership of a diff, and returns it cut to the limits above. */
char *example_cut(char *text);
/* A row's diff, cut to those limits; NULL if there is none. `diff_of` may be NULL. */
char *example_text(const struct kept_row *kept, report_diff_fn diff_of, void *data);
/* At most `most` lines of a diff: all of it, or the stretch with the most changed lines, where
 * "..." stands for the rest. `most` is at least 3. */
char *example_excerpt(const char *text, unsigned most);

unsigned count_lines(const char *text);
