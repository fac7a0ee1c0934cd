/* What the planner lends to an engine, to cut a collection into pieces. */
#pragma once

#include "base/error.h"
#include "jit/engines/common/toolchain.h"
#include "jit/model/notice.h"
#include "jit/model/row.h"

enum compile_mode {
    MODE_FULLOPTS = 1,
    MODE_MINOPTS = 2,
};

/* The planner starts its own struct with this one. */
struct collection_host {
    /* What the user asked for. Lists may be NULL. */
    const char *side_names[SIDE_COUNT];
    GStrv collections;  /* all of the run's, as they were typed */
    GPtrArray *targets; /* empty to leave the choice to the engine */
    GStrv file_globs;
    GStrv references;
    unsigned modes;       /* a set of enum compile_mode; 0 is MODE_FULLOPTS */
    const char *contexts; /* the only ones to compile; NULL for all */
    GStrv method_globs;   /* an engine may leave out what cannot match these */
    GStrv benchmark_globs;
    const char *diff_collection; /* the diff side's build of this collection; NULL if it has none */
    bool is_apart;               /* each side is to have its own processes */
    unsigned workload_limit_s;

    const char *state_folder;
    GHashTable *matched_globs; /* the engine adds those of file_globs that match a file */
    GPtrArray *jit_versions;   /* of the JITs that use_target() has found for this collection */
    const char *programs[SIDE_COUNT]; /* the paths of the engines that it found last */

    /* In this order: the collection, and then each target followed by its pieces. The collection
     * is called `name`, or `typed` if that is taken; add_collection() returns which. use_target()
     * finds both sides' tools. */
    const char *(*add_collection)(struct collection_host *host, const char *name, const char *typed,
                                  const char *path);
    void (*set_diff_path)(struct collection_host *host, const char *path);
    bool (*use_target)(struct collection_host *host, const struct target *target, GError **error);
    /* `cost_ms` is a guess at one side's time. */
    void (*add_piece)(struct collection_host *host, const struct shard_input *input,
                      uint64_t cost_ms);
    void (*add_piece_of_builds)(struct collection_host *host,
                                const struct shard_input inputs[SIDE_COUNT], uint64_t cost_ms);

    /* For the commands that reproduce a context. With one build, the base's serve both sides. */
    void (*add_reference_folder)(struct collection_host *host, enum side side, const char *folder);
    /* A file of the collection is damaged, so an unknown number of contexts is left out. */
    void (*count_damaged_file)(struct collection_host *host);
    /* A file needs something that is not there, so some of its contexts may be missed. */
    void (*count_incomplete_file)(struct collection_host *host);
    void (*add_notice)(struct collection_host *host, enum notice_kind kind, const char *text);

    /* These make content available to workers. Any thread may call the first. */
    bool (*store)(struct collection_host *host, struct text content, struct digest *digest,
                  GError **error);
    bool (*store_file)(struct collection_host *host, const char *path, struct digest *digest,
                       GError **error);
    /* `files` leads from a name to a struct digest. */
    bool (*store_tree)(struct collection_host *host, GHashTable *files, struct digest *digest,
                       GError **error);
    /* Whether content that an earlier plan stored is still there. */
    bool (*is_stored)(struct collection_host *host, const struct digest *digest, bool *is_there,
                      GError **error);
};

void collection_notice(struct collection_host *host, enum notice_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
