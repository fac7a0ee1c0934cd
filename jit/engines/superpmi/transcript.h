/* Ties what one superpmi process printed to the contexts that it replayed.
 *
 * A listing does not name its context. But the table from -e says which contexts gave code, each
 * of those prints at least one whole listing, and a miss or an assert prints a line at its place
 * among them. Between two such lines, as many listings as contexts with code pair up in only one
 * way. Where the counts or the sizes disagree nothing is guessed: those contexts stay open. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "jit/model/row.h"

/* The input held exactly the contexts to replay, so superpmi numbered them from 1. */
struct transcript {
    struct text standard_output;
    struct text standard_error;
    struct text sizes; /* the table from -e */
    bool listings;     /* whether they were asked for */
    unsigned count;
};

/* All zeroes is a context that is still open. */
struct replayed {
    enum outcome outcome;
    bool suspect; /* it is open, and did not compile: replay it alone */
    char *note;
    char *method;
    GString *printed; /* NULL without a listing */
    struct metrics metrics;
};

/* Gives a side of `row` its outcome and note, and the row its name if it has none. */
void replayed_fill_side(struct row *row, enum side side, const struct replayed *replayed);
/* Leaves it open. */
void replayed_fini(struct replayed *replayed);

/* Whether superpmi came to the end of its input. If not, buffered output was lost. */
bool transcript_is_whole(const struct transcript *transcript);
/* A guess at how many contexts were finished before superpmi died. */
unsigned transcript_guess_finished(const struct transcript *transcript);

/* Settles those of the `count` contexts that a whole transcript leaves no doubt about; a lone
 * context always is. Fails if the JIT prints no listings at all. */
bool transcript_settle(const struct transcript *transcript, struct replayed *const *contexts,
                       GError **error);
