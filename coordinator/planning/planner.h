/* Turns what the user asked for into a plan, and stores every file that the plan names. */
#pragma once

#include "protocol/blobs/blobs.h"
#include "protocol/plan/plan.h"

/* It owns nothing. Lists may be NULL. */
struct side_request {
    const char *name;   /* a JIT library, a folder or dotnet:N */
    const char *engine; /* for a bare JIT library: the program, or a folder that holds it */
    GStrv options;      /* K=V */
    GStrv arguments;    /* for the engine; each is split as a shell would, and may start "ARCH:" */
};

enum compile_mode {
    MODE_FULLOPTS = 1,
    MODE_MINOPTS = 2,
};

/* How the contexts of an .mch are compared. */
enum comparing {
    COMPARE_LISTINGS,
    COMPARE_BINARY,  /* by superpmi itself */
    COMPARE_NOTHING, /* they are only replayed, under the diff side */
};

struct plan_request {
    struct side_request sides[SIDE_COUNT];
    /* May be NULL. For the targets that it has, its diff side is the base, from the blobs. */
    const struct plan *base_from;
    GStrv collections;
    GStrv targets;
    GStrv assembly_globs;
    GStrv references; /* folders, or dotnet:N */
    unsigned modes;   /* a set of enum compile_mode, for assemblies; 0 is MODE_FULLOPTS */
    enum comparing comparing;
    const char *contexts; /* of each .mch, as jit/engines/superpmi/context_list.h reads them; NULL
                             for all */
};

/* The blobs go to the state folder's. */
struct plan *planner_plan(const struct plan_request *request, const char *state_folder,
                          GError **error);

/* For the planners of each kind of collection: */

struct planning {
    const struct plan_request *request;
    struct plan *plan;
    const char *state_folder;
    struct blobs *blobs;
    GPtrArray *targets;        /* those that the user named; empty if none */
    GHashTable *matched_globs; /* those of the request's assembly_globs that have matched a file */
};

/* Adds a collection, and returns its index. It is called `name`, or `typed` if that is taken. */
unsigned planning_add_collection(struct planning *planning, const char *name, const char *typed,
                                 const char *path);
