/* Sentences about targets, in which targets with the same words share one sentence. */
#pragma once

#include "dashboards/report/report.h"

/* The sentence is `before`, `name` and `after`. What the list was given decides which of them a
 * view must escape. */
struct shared {
    char *before;
    char *name; /* a method's, or "" */
    char *after;
    GPtrArray *targets; /* their names, borrowed */
};

/* An empty array of struct shared, which keeps the order of first mention. */
GPtrArray *shared_new(void);
/* `target` may be NULL. */
void shared_add(GPtrArray *list, const char *target, const char *before, const char *name,
                const char *after);

/* "linux-x64, linux-arm and linux-arm64" */
char *shared_names(const GPtrArray *targets);
/* The same, or "both targets" or "all 6 targets" if they are all of several. */
char *shared_place(const struct report *report, const GPtrArray *targets);

/* What each target did not compare, in `before`. */
GPtrArray *shared_uncompared(const struct report *report);
/* The remarks of every target: those that count unsure estimates, or else all the others. */
GPtrArray *shared_remarks(const struct report *report, bool on_unsure);
/* The notices of a kind, as strings. Those that differ only in a target's name are made one. */
GPtrArray *shared_notices(const struct report *report, enum notice_kind kind);
