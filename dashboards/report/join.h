/* Pairs the methods of two targets of a run, to find those that a change treats differently.
 *
 * If both targets compiled the same collection, a context is paired with itself. Otherwise it is
 * paired by method and tier, between collections whose names differ only in the target; the method
 * and tier must be unique in both. */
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
    /* The remaining kinds could not be paired. */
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
    bool unsure; /* its change then counts as none */
    struct pair pair;
    unsigned namesakes; /* how many contexts matched; more than one is ambiguous */
};

struct join_entry {
    const char *method; /* may be NULL, like the tier */
    const char *tier;
    enum join_kind kind;
    struct join_half halves[JOIN_TARGETS];
};

enum join_order {
    JOIN_BY_GAP,   /* the widest gap between the targets first */
    JOIN_BY_FIRST, /* the largest change on that target first, whichever its sign */
    JOIN_BY_SECOND,
};

/* Which entries of each kind to keep. A zeroed one keeps all. */
struct join_page {
    enum join_order order;
    bool reversed;
    uint64_t offset;
    unsigned most; /* 0 for no limit */
};

/* Owns the strings of its entries. */
struct join {
    const char *targets[JOIN_TARGETS];
    const char *metric;
    uint64_t counts[JOIN_KIND_COUNT];
    /* Of struct join_entry: by kind, then in the order of the page. */
    GPtrArray *entries;

    GHashTable *by_key;
    GHashTable *families; /* from a collection that is matched by name to its family */
    GStringChunk *strings;
    GString *key;
};

struct join *join_new(const char *first_target, const char *second_target, const char *metric);
void join_free(struct join *join);

/* A collection's family: its name without the target's OS and architecture. NULL for an unknown
 * target. */
char *join_family_of(const char *target, const char *collection);
/* Marks a collection that only one of the targets compiled, to be paired by method name. Call this
 * before adding rows. */
void join_match_by_name(struct join *join, const char *target, const char *collection);

/* A join takes two passes: join_offer() for the rows that are not `same`, then join_complete() for
 * all rows. Call join_finish() last. Rows of other targets are ignored. */
void join_offer(struct join *join, const struct report_source *source, const struct row *row);
void join_complete(struct join *join, const struct report_source *source, const struct row *row);
/* Whether join_complete() needs the row that has this context, method and tier. */
bool join_wants(struct join *join, const struct report_source *source, const struct row *names);
void join_finish(struct join *join, const struct join_page *page);

/* "opposite", "first-only" */
const char *join_kind_name(enum join_kind kind);
uint64_t join_unjoined_count(const struct join *join);
