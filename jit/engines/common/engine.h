/* An engine is a program that hosts a JIT. All that is particular to one is behind this table.
 * docs/architecture.md says how to add one. */
#pragma once

#include "jit/engines/common/benchmark.h"
#include "jit/engines/common/collection.h"
#include "jit/engines/common/contexts.h"
#include "jit/engines/common/release.h"
#include "jit/engines/common/timing.h"
#include "jit/engines/common/workspace.h"

/* An argument that jitfarm sets itself, and the flag of ours to use in its place. */
struct reserved_argument {
    const char *argument;
    const char *instead;
};

/* One side of a shard on a worker. Its tools are in WORKSPACE_TOOLS, its input is in
 * WORKSPACE_INPUT, and its references are in WORKSPACE_REFERENCES. */
struct engine_job {
    const struct engine_workspace *workspace;
    const struct toolchain *toolchain;
    const struct shard_input *input;
    bool wants_listings; /* false for a replay */
    struct context_sink *sink;
};

/* Both sides of a shard. The input is in place, and the tools are not. */
struct engine_comparison {
    const struct engine_workspace *workspace;
    const struct toolchain *toolchains; /* one for each side */
    const struct shard_input *input;
    bool mask_addresses;
    /* For the contexts that it lists. If they have no add(), it lists none. */
    struct context_sink *sinks[SIDE_COUNT];
    void (*on_row)(const struct row *row, void *data);
    void *data;
};

/* Which methods may have another context name on the other side. */
enum renaming {
    RENAMING_NONE,
    RENAMING_GENERATED, /* those whose names the C# compiler made up */
    RENAMING_ANY,
};

/* Both sides of a shard, for an engine that needs them on one machine. Nothing is in place. */
struct engine_pair {
    const struct engine_workspace *workspace;
    const struct toolchain *toolchains; /* one for each side, like the next two */
    const struct shard_input *inputs;
    struct context_sink *sinks[SIDE_COUNT];
    /* For something that holds for the whole run. A report has each text once. */
    void (*add_notice)(struct engine_pair *pair, enum notice_kind kind, const char *text);

    /* The engine sets these. */
    bool is_repeatable; /* the same job would give the same again, so it may be cached */
    enum renaming renaming;
    struct benchmark_trial trial; /* if the shard is a benchmark */
};

/* One context, to be compiled by hand with the user's own files. */
struct reproduction {
    const struct toolchain *toolchain;
    const struct shard_input *input;
    const char *program;
    const char *jit;
    GStrv arguments;
    const char *collection; /* this side's build of it */
    GStrv reference_folders;
    /* Either the context, or the file that holds what extract() gave. */
    const struct context_entry *entry;
    const char *extracted_path;
    bool wants_listings;
};

/* A member may be NULL or false only where its comment says so. In the functions that a worker
 * calls, what the JIT gets wrong goes to the sink, and an ERROR_INPUT means that this toolchain can
 * compile nothing. */
struct engine {
    const char *name; /* it is stored in plans and cache keys */
    /* Raise it when compile() would give other output for the same job. That retires this engine's
     * cached results, and no other's. */
    int output_version;

    /* Finding it in a side's folder. */
    const char *const *programs; /* where it may be, best first */
    /* Whether a file beside the program belongs to it. Other JITs must stay out, so that
     * rebuilding one target's JIT leaves the rest cached. */
    bool (*is_tool_file)(const char *program, const char *name);
    bool prefers_host_jit; /* libclrjit.so before the cross JIT for the same target */
    /* Its folder in a release. NULL if that is the folder of the release's tools. */
    char *(*release_folder)(const struct release *release, GError **error);

    /* Its settings. The pointers may be NULL. */
    bool ignores_option_case;
    bool has_own_options; /* an option may be the program's, and not the JIT's */
    GStrv (*forced_options)(GStrv user_options, struct text jit);
    const struct reserved_argument *reserved_arguments; /* ends with zeroes */
    const char *const *profile_arguments;               /* those that a .mibc file follows */
    /* Its word for a level of jit/model/instruction_set.h. NULL if it cannot be held to one. */
    char *(*spell_instruction_set)(const char *level, struct text jit);
    /* A report's note on a toolchain's instruction set; it may give NULL. */
    char *(*describe_instruction_set)(const struct toolchain *toolchain);

    /* Its collections. find_collections() gives those that a name stands for: none if the name is
     * another engine's. */
    GStrv (*find_collections)(const char *named, GError **error);
    bool (*cut)(struct collection_host *host, const char *collection, GError **error);
    bool takes_two_builds; /* cut() heeds host->diff_collection */
    /* Like cut(), for a program and its arguments. May be NULL. An engine that has it is asked for
     * other collections only under --pmi. */
    bool (*cut_workload)(struct collection_host *host, const char *command, GError **error);
    /* Like cut(), for an assembly of benchmarks; it adds a collection for each. May be NULL,
     * together with prepare_benchmark() and time_benchmark(). */
    bool (*cut_benchmarks)(struct collection_host *host, const char *assembly, GError **error);
    /* Whether its contexts are numbered records. They can then be selected by number and replayed.
     * Otherwise each piece is a file that reports name. */
    bool has_numbered_contexts;
    /* "System.Linq.dll", or "Contexts 1 to 1000". */
    char *(*describe_piece)(const struct shard_input *input);
    /* False only if the piece cannot hold the context. */
    bool (*may_hold)(const struct shard_input *input, const char *context);

    /* Running it. It has one of the first two. */
    bool (*compile)(const struct engine_job *job, GError **error);
    bool (*compile_both)(struct engine_pair *pair, GError **error);
    /* Its own comparison of two JITs. May be NULL. */
    bool (*compare)(const struct engine_comparison *comparison, GError **error);
    /* Runs one process. If that dies, it calls timing_set_death() and returns true. May be NULL. */
    bool (*time_pass)(struct timing *timing, struct timing_pass *pass, GError **error);
    bool counts_under_wrapper; /* it reports the instructions that --wrapper counts */
    /* The first puts in place what the second needs, once for all rounds. */
    bool (*prepare_benchmark)(const struct benchmark_pass *pass, GError **error);
    bool (*time_benchmark)(struct benchmark_pass *pass, GError **error);

    /* One context again. */
    GStrv (*reproduce)(const struct reproduction *reproduction);
    /* The rest may be NULL together. extract() makes a collection of one context out of a piece,
     * whose file name must end in `extracted_suffix`. dump() compiles such a one with JitDump and
     * the tools in WORKSPACE_TOOLS, and gives what was printed, up to any assert, crash or hang. */
    GBytes *(*extract)(const struct shard_input *input, struct text content, const char *context,
                       GError **error);
    const char *extracted_suffix;
    GBytes *(*dump)(const struct engine_workspace *workspace, const struct toolchain *toolchain,
                    struct text extracted, GError **error);
};
