/* What became of one context: a line of contexts.csv. */
#pragma once

#include "jit/model/metrics.h"

enum side {
    SIDE_BASE,
    SIDE_DIFF,
    SIDE_COUNT,
};

#define FOR_EACH_SIDE(name) for (enum side name = SIDE_BASE; (name) < SIDE_COUNT; (name)++)

/* What one side's engine did with a context. */
enum outcome {
    OUTCOME_ABSENT, /* this side does not have the context */
    OUTCOME_COMPILED,
    OUTCOME_MISSED, /* the engine passed over it */
    OUTCOME_DAMAGED,
    OUTCOME_UNSTABLE, /* two runs of this side disagree on it */
    /* From here on, the outcome is a failure. */
    OUTCOME_ASSERT,
    OUTCOME_CRASH,
    OUTCOME_HANG,
    OUTCOME_ERROR,
    OUTCOME_UNREACHED, /* the engine died before it came to this context */
    OUTCOME_COUNT,
};

/* docs/statuses.md says which applies. The values are stored, so add a new one at the end. */
enum status {
    STATUS_FAILED,
    STATUS_DAMAGED,
    STATUS_MISSED,
    STATUS_BASE_ONLY,
    STATUS_DIFF_ONLY,
    /* These four count in the totals. */
    STATUS_CHANGED,
    STATUS_GC_ONLY,
    STATUS_ADDRESS_ONLY,
    STATUS_SAME,
    STATUS_UNSTABLE,
    STATUS_COUNT,
};

struct row_side {
    enum outcome outcome;
    char *note; /* why it was not compiled: an assert's text, a file and line; or NULL */
    struct metrics metrics;
};

/* Owns its strings, which are valid UTF-8. All zeroes is empty. */
struct row {
    char *context;
    char *method;          /* without the tier; NULL if no side names it */
    char *tier;            /* NULL if the listing does not say */
    char *pattern;         /* the normalised edit of a changed context, or NULL */
    bool pattern_is_whole; /* the pattern is all that changed */
    bool minopts;
    enum status status;
    struct row_side sides[SIDE_COUNT];
};

const char *side_name(enum side side);
const char *outcome_name(enum outcome outcome);
const char *status_name(enum status status);
bool outcome_parse(const char *name, enum outcome *outcome);
bool status_parse(const char *name, enum status *status);

static inline bool outcome_is_failure(enum outcome outcome)
{
    return outcome >= OUTCOME_ASSERT;
}

static inline bool status_is_compared(enum status status)
{
    return status >= STATUS_CHANGED && status <= STATUS_SAME;
}

/* Sets the status from the two outcomes; `verdict` applies if both sides compiled. */
void row_set_status(struct row *row, enum status verdict);

/* Whether the row's change in this metric is an estimate that should not be relied on. */
bool row_is_unsure(const struct row *row, const char *metric);

/* `to` must be empty. */
void row_copy(struct row *to, const struct row *from);
/* Leaves it empty. */
void row_fini(struct row *row);
