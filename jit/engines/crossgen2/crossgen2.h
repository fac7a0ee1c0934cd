/* crossgen2, .NET's ahead-of-time compiler, as a host for the JIT: its command line and its log. */
#pragma once

#include "base/text.h"
#include "jit/engines/crossgen2/shim/contract.h"
#include "jit/model/target.h"

/* How to use the shim, which must be among the workspace's helpers. */
struct crossgen2_shim {
    unsigned threads;      /* from 1 to SHIM_THREADS_MAX */
    const char *pass_over; /* a file; see SHIM_PASS_OVER. May be NULL. */
};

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
    const struct crossgen2_shim *shim; /* may be NULL; it needs a `listing_file` */
};

GStrv crossgen2_argv(const struct crossgen2_command *command);

/* A method that crossgen2 tried to compile. The texts point into its log and its listings. */
struct crossgen2_attempt {
    struct text method;
    /* The arguments that select it: unique, and the same in every release and for every target. */
    struct text repro;
    struct text passed_over; /* why it gave the method up; empty if it did not */
    struct text listing;     /* empty if there is none */
    unsigned thread;
};

/* Reads its standard output into an array of struct crossgen2_attempt, in the order of the log. */
GArray *crossgen2_read_log(struct text log, unsigned threads);

/* Whether the JIT's name for a method can be that of this attempt. */
bool crossgen2_is_named(const struct crossgen2_attempt *attempt, struct text jit_name);

/* Gives each attempt of a thread its listing. They come in the same order, except that a method
 * that was passed over has no whole listing. False if a listing has another method's name, or if
 * crossgen2 `finished` and there are too few listings. */
bool crossgen2_tie_listings(GArray *attempts, unsigned thread, struct text listings, bool finished,
                            GError **error);

/* The line of standard error that best says why crossgen2 stopped, or NULL. */
char *crossgen2_complaint(struct text standard_error);
