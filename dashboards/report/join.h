/* Joins two targets of a run by method, to tell where they disagree.
 *
 * In a collection that both targets compiled, a context is its own partner. Otherwise it is the
 * context of the same method and tier in the collection whose name differs only by its target, if
 * neither collection has two such. */
#pragma once

#include "dashboards/report/headline.h"
#include "dashboards/report/ranking.h"

#define JOIN_TARGETS 2

/* Each method that changed on either target is of one kind. */
enum join_kind {
    JOIN_OPPOSITE, /* better on one and worse on the other */
    JOIN_FIRST_ONLY,
    JOIN_SECOND_ONLY,
    JOIN_BOTH, /* changed on both, and not in opposite ways */
    /* From here on it could not be joined. */
    JOIN_ABSENT,     /* the other target does not have it */
    JOIN_UNCOMPARED, /* the other target has it, but not from both JITs */
    JOIN_AMBIGUOUS,  /* it has no name, or several contexts share its name */
    JOIN_KIND_COUNT,
};

/* A method on one target. */
struct join_half {
    const char *context; /* NULL if the target lacks it */
    const char *collection;
    unsigned shard;
    enum status status;
    bool estimated;
    struct pair pair;
    unsigned namesakes; /* the contexts that it might be */
};

struct join_entry {
    const char *method; /* may be NULL, like the tier */
    const char *tier;
    enum join_kind kind;
    struct join_half halves[JOIN_TARGETS];
};

/* Owns the strings of its entries. */
struct join {
    const char *targets[JOIN_TARGETS];
    const char *metric;
    uint64_t counts[JOIN_KIND_COUNT];
    /* Of struct join_entry: by kind, then the widest gap between the targets first. */
    GPtrArray *entries;

    GHashTable *by_key;
    GHashTable *families; /* from a collection to its name without the target, if it needs that */
    GStringChunk *strings;
    GString *key;
};

struct join *join_new(const char *first_target, const char *second_target, const char *metric);
void join_free(struct join *join);

/* What the name of a collection shares with those of its kind for other targets; or NULL. */
char *join_family_of(const char *target, const char *collection);
/* Says that just one of the targets compiled this collection. Call it before adding rows. */
void join_match_by_name(struct join *join, const char *target, const char *collection);

/* Offer it the rows that are not `same`, then complete it with all rows, and finish it. Rows of
 * other targets are ignored. */
void join_offer(struct join *join, const struct report_source *source, const struct row *row);
void join_complete(struct join *join, const struct report_source *source, const struct row *row);
/* Whether completing it with a row of these names would change anything. */
bool join_wants(struct join *join, const struct report_source *source, const struct row *names);
/* Keeps the first `most` entries of each kind; 0 keeps all. */
void join_finish(struct join *join, unsigned most);

/* "opposite", "first-only" */
const char *join_kind_name(enum join_kind kind);
uint64_t join_unjoined_count(const struct join *join);
