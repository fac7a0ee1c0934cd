/* What the user asked to be compiled. */
#pragma once

#include "coordinator/kinds/kind.h"

/* It owns nothing. Lists may be NULL. */
struct side_request {
    const char *name;   /* a JIT library, a folder or dotnet:N */
    const char *engine; /* for a bare JIT library: the program, or a folder that holds it */
    GStrv options;      /* K=V */
    GStrv arguments;    /* for the engine; each is split as a shell would, and may start "ARCH:" */
};

struct plan_request {
    struct side_request sides[SIDE_COUNT];
    /* An earlier plan, or NULL. For each target that it has, its stored diff side becomes the
     * base. */
    const struct plan *base_from;
    GStrv collections;
    GStrv workloads; /* each a program and its arguments, as a shell would split them */
    /* Collections and workloads of which each side has its own build, in the same order. */
    GStrv side_collections[SIDE_COUNT];
    GStrv side_workloads[SIDE_COUNT];
    bool is_pmi;
    bool is_apart;
    unsigned workload_limit_s;
    GStrv benchmark_globs;
    GStrv method_globs;
    GStrv instruction_sets;
    GStrv targets;
    GStrv assembly_globs;
    GStrv references; /* folders, or dotnet:N */
    unsigned modes;   /* a set of enum compile_mode, for assemblies; 0 is MODE_FULLOPTS */
    const struct run_kind *kind; /* NULL for a diff */
    json_t *settings;            /* for that kind; may be NULL */
    const char *contexts;        /* of each .mch: "5,10-99" or an .mcl file; NULL for all */
};
