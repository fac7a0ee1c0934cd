/* crossgen2, .NET's ahead-of-time compiler, as a host for the JIT: its command line and its log. */
#pragma once

#include "base/text.h"
#include "jit/model/target.h"

struct crossgen2_command {
    const char *program; /* a .dll is run with dotnet */
    const char *jit;
    const struct target *target;
    bool minopts;
    GStrv options;
    GStrv arguments;
    const char *assembly;
    GStrv reference_folders;
    const char *image;        /* the compiled assembly, which it always writes */
    const char *listing_file; /* if NULL, listings go to standard output and there is no log */
    bool lists_nothing;       /* no listings: the file gets only what `options` ask for */
    bool writes_map;          /* beside the image; see image_map.h */
    const char *repro;        /* compile only the method that these arguments select; or NULL */
};

GStrv crossgen2_argv(const struct crossgen2_command *command);

/* A method that crossgen2 tried to compile. The texts point into its log and its listings. */
struct crossgen2_attempt {
    struct text method;
    /* The arguments that select it: unique, and the same in every release and for every target. */
    struct text repro;
    struct text passed_over; /* why it gave the method up; empty if it did not */
    struct text listing;     /* empty if there is none */
};

/* Reads its standard output into an array of struct crossgen2_attempt, in the order of the log. */
GArray *crossgen2_read_log(struct text log);

/* Whether the JIT's name for a method can be that of this attempt. */
bool crossgen2_is_named(const struct crossgen2_attempt *attempt, struct text jit_name);

/* Gives each attempt its listing. They come in the same order, except that a method that was passed
 * over has no whole listing. False if a listing has another method's name, or if crossgen2
 * `finished` and there are too few listings. */
bool crossgen2_tie_listings(GArray *attempts, struct text listings, bool finished, GError **error);

/* The line of standard error that best says why crossgen2 stopped, or NULL. */
char *crossgen2_complaint(struct text standard_error);
