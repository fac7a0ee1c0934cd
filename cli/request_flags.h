/* The flags that say what to compare. */
#pragma once

#include "cli/command.h"
#include "coordinator/planning/planner.h"

/* Zero it before use. */
struct request_flags {
    char *sides[SIDE_COUNT];
    char *engine;
    char *side_engines[SIDE_COUNT];
    GStrv options;
    GStrv side_options[SIDE_COUNT];
    GStrv arguments;
    GStrv side_arguments[SIDE_COUNT];
    GStrv targets;
    GStrv assemblies;
    GStrv references;
    char *mode;
    char *compare;
    char *contexts;
    GStrv side_collections[SIDE_COUNT];
    GStrv workloads;
    GStrv side_workloads[SIDE_COUNT];
    char *workload_limit;
    gboolean is_pmi;
    gboolean is_apart;
    GStrv methods;
    GStrv instruction_sets;
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *request_flags_entries(struct request_flags *flags);
void request_flags_fini(struct request_flags *flags);

/* Gives the kind of run for a value of --compare, which may be NULL. */
bool request_flags_read_comparing(const char *compare, const struct run_kind **kind,
                                  GError **error);

/* Whether the flags name something to compile, as an operand would. */
bool request_flags_name_collections(const struct request_flags *flags);

/* Fills *request with pointers into *flags and `collections`. Call it once. */
bool request_flags_read(struct request_flags *flags, GStrv collections,
                        struct plan_request *request, GError **error);
