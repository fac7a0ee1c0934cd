/* Works out what became of each context from what one superpmi process left behind.
 *
 * The table from -e has the contexts that compiled, and standard output has a line for each miss
 * and assert. The JIT prints into a stream of its own: on standard output, the order of its lines
 * and superpmi's would depend on how each of them buffers. Nothing is guessed. A context whose
 * outcome or listing is in doubt stays open, to be replayed in a smaller batch. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "jit/model/row.h"

#define TRANSCRIPT_NOT_COMPILED (-1)

/* The input held exactly the contexts to replay, so superpmi numbered them from 1. */
struct transcript {
    struct text standard_output;
    struct text standard_error;
    struct text printed;        /* by the JIT */
    struct text sizes;          /* the table from -e */
    const char *const *methods; /* each context's name or NULL; may be NULL itself */
    bool listings;              /* whether they were asked for */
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
/* Frees what it holds, which makes it open again. */
void replayed_fini(struct replayed *replayed);

/* Whether superpmi came to the end of its input. If not, buffered output was lost. */
bool transcript_is_whole(const struct transcript *transcript);
/* Each context's code size, or TRANSCRIPT_NOT_COMPILED. Free the array with g_free(). */
int64_t *transcript_read_sizes(const struct transcript *transcript);
/* A guess at how many contexts were finished before superpmi died. */
unsigned transcript_guess_finished(const struct transcript *transcript);

/* Gives an outcome to each context about which a whole transcript leaves no doubt. A context that
 * was replayed alone always gets one. Fails if the JIT prints no listings at all. */
bool transcript_settle(const struct transcript *transcript, struct replayed *const *contexts,
                       GError **error);
