/* The sums over a set of rows. They are exact, so summaries add up to the same in any order. */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "protocol/results/extremes.h"

/* The limits that summary_from_json() enforces, so that no sum can overflow. */
#define SUMMARY_MAX_CONTEXTS 50000000
#define SUMMARY_MAX_MEASURES 4096

/* Optimisation levels, as bit flags. */
enum opts {
    OPTS_FULL = 1,
    OPTS_MIN = 2,
    OPTS_ALL = 3,
};

#define SUMMARY_OPTS 2

/* How many contexts have a given base outcome and diff outcome, and their code size on each
 * side. */
struct outcome_pair {
    uint64_t count;
    fixed bytes[SIDE_COUNT];
};

struct measure_tallies {
    struct measure measure;
    struct tally by_opts[SUMMARY_OPTS];
    struct extremes extremes;
};

/* Arrays by optimisation level are indexed by row.minopts. */
struct summary {
    uint64_t statuses[SUMMARY_OPTS][STATUS_COUNT];
    struct outcome_pair outcomes[OUTCOME_COUNT]
                                [OUTCOME_COUNT]; /* by the base's outcome, then the diff's */
    /* One struct measure_tallies for each measure that any row has. Sorted by name, with a printed
     * measure before its estimated form. */
    GPtrArray *tallies;
    /* The `same` contexts that a screen kept from the diff side, and those of them that have no
     * figure but their size. */
    uint64_t screened_out;
    uint64_t size_only;
    /* Too little was compared for a verdict. A report sets it; it is neither stored nor merged. */
    bool is_inconclusive;
};

struct summary *summary_new(void);
void summary_free(struct summary *summary);

void summary_add_row(struct summary *summary, const struct row *row);
void summary_merge(struct summary *into, const struct summary *from);

uint64_t summary_context_count(const struct summary *summary);
uint64_t summary_status_count(const struct summary *summary, enum status status, enum opts opts);
/* The contexts that both sides compiled, in the given scopes. */
uint64_t summary_compared_count(const struct summary *summary, enum scope scopes, enum opts opts);
uint64_t summary_outcome_count(const struct summary *summary, enum side side, enum outcome outcome);

/* The contexts that this side compiled and the other does not have. */
static inline const struct outcome_pair *summary_lone(const struct summary *summary, enum side side)
{
    return side == SIDE_BASE ? &summary->outcomes[OUTCOME_COMPILED][OUTCOME_ABSENT]
                             : &summary->outcomes[OUTCOME_ABSENT][OUTCOME_COMPILED];
}

/* The contexts that the diff failed on, or missed, and the base did not. */
uint64_t summary_new_failure_count(const struct summary *summary);
uint64_t summary_new_miss_count(const struct summary *summary);

/* The measure at `index` of summary->tallies. */
struct measure summary_measure(const struct summary *summary, unsigned index);
/* These two give an empty result for a measure that no row has. */
struct tally summary_tally(const struct summary *summary, struct measure measure, enum opts opts);
const struct extremes *summary_extremes(const struct summary *summary, struct measure measure);
/* The measure's entry in summary->tallies, added if it is new. */
struct measure_tallies *summary_open_tallies(struct summary *summary, struct measure measure);

/* An array with to_json() of each pair of outcomes that some context has. */
json_t *summary_outcomes_to_json(const struct summary *summary,
                                 json_t *(*to_json)(const char *base, const char *diff,
                                                    const struct outcome_pair *pair));

json_t *summary_to_json(const struct summary *summary);
/* Validates the JSON, which comes from a worker. */
struct summary *summary_from_json(const json_t *json, GError **error);
