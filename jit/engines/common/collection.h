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

    const char *state_folder;
    GHashTable *matched_globs; /* the engine adds those of file_globs that match a file */
    GPtrArray *jit_versions;   /* of the JITs that use_target() has found for this collection */

    /* In this order: the collection, and then each target followed by its pieces. The collection
     * is called `name`, or `typed` if that is taken; add_collection() returns which. use_target()
     * finds both sides' tools. */
    const char *(*add_collection)(struct collection_host *host, const char *name, const char *typed,
                                  const char *path);
    bool (*use_target)(struct collection_host *host, const struct target *target, GError **error);
    /* `cost_ms` is a guess at one side's time. */
    void (*add_piece)(struct collection_host *host, const struct shard_input *input,
                      uint64_t cost_ms);

    /* For the commands that reproduce a context. */
    void (*add_reference_folder)(struct collection_host *host, const char *folder);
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
