/* crossgen2, .NET's ahead-of-time compiler, as a host for the JIT: its command line and its log. */
#pragma once

#include "base/text.h"
#include "jit/model/target.h"

#define CROSSGEN2_CORE_LIBRARY "System.Private.CoreLib.dll"

struct crossgen2_command {
    const char *program; /* a .dll is run with dotnet */
    const char *jit;
    const struct target *target;
    bool minopts;
    GStrv options;
    GStrv arguments;
    const char *assembly;
    GStrv reference_folders;
    const char *image;        /* it always writes one */
    const char *listing_file; /* NULL: list on standard output, and do not log the methods */
    bool lists_nothing;       /* the file gets only what the options make the JIT print */
    const char *repro;        /* compile only the method that these arguments select; or NULL */
};

GStrv crossgen2_argv(const struct crossgen2_command *command);

/* A method that the engine took up. The texts point into its log. */
struct crossgen2_attempt {
    struct text method;
    /* The arguments that select it: unique, and the same in every release and for every target. */
    struct text repro;
    struct text passed_over; /* why it gave the method up; empty if it did not */
    struct text listing;     /* empty if there is none */
};

/* The struct crossgen2_attempt that its standard output tells of, in order. */
GArray *crossgen2_read_log(struct text log);

/* Whether the JIT's name for a method can be that of this attempt. */
bool crossgen2_is_named(const struct crossgen2_attempt *attempt, struct text jit_name);

/* The k-th method that was not passed over has the k-th whole listing; this gives each its own.
 * False if the names or, for an engine that `finished`, the counts say that this does not hold. */
bool crossgen2_tie_listings(GArray *attempts, struct text listings, bool finished, GError **error);

/* The line that says why the engine stopped, or NULL. */
char *crossgen2_complaint(struct text standard_error);
