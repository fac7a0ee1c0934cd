/* Finds methods by a name as people write it: as the JIT prints it, or as C#, a stack trace,
 * BenchmarkDotNet or JitDisasm does. dashboards/web/core/names.js does the same for report.html. */
#pragma once

#include "base/text.h"

#define NAME_NEAREST_MAX 5

/* Worst first. A search lists every name from NAME_PART up, or if there is none, those of the best
 * kind below. */
enum name_match {
    NAME_NONE,
    NAME_WORDS,           /* it has the words in that order */
    NAME_OTHER_SIGNATURE, /* the type and method are right, but not the parameters */
    NAME_PART,            /* it holds the text, in any case, or fits the wildcards */
    NAME_METHOD,          /* the type and method are right, and any parameters too */
    NAME_EXACT,
};

/* One thread at a time. */
struct name_matcher;

struct name_matcher *name_matcher_new(const char *wanted);
void name_matcher_free(struct name_matcher *matcher);

/* The text without the blanks around it. */
const char *name_matcher_text(const struct name_matcher *matcher);
/* `method` ends in a NUL, and has no tier. */
enum name_match name_matcher_rate(struct name_matcher *matcher, struct text method);
/* The worst kind to list, given the best that any name is of. */
enum name_match name_match_least(enum name_match best);

/* For when nothing matches: offer every name, and then take the nearest, without parameters. */
void name_matcher_offer(struct name_matcher *matcher, const char *method);
GStrv name_matcher_nearest(const struct name_matcher *matcher);
/* "" for none; otherwise a heading and a printable line for each, to end a message with. */
char *name_describe_nearest(GStrv nearest);

/* g_autoptr() needs a one-word name. */
typedef struct name_matcher name_matcher_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(name_matcher_handle, name_matcher_free)
