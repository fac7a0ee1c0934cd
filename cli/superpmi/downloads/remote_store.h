/* The collections and baseline JITs that the .NET JIT team publishes. They are kept in the
 * folders that superpmi.py uses, so either program finds what the other fetched. */
#pragma once

#include "cli/superpmi/downloads/download.h"
#include "jit/model/target.h"

#define REMOTE_STORE_DEFAULT_URL "https://clrjit2.blob.core.windows.net"

struct remote_store {
    const char *url; /* its address; NULL for $JITFARM_SPMI_STORE, or else the default */
    const char *spmi_location;
    bool force; /* fetch again what is here already */
    /* Called before a file is fetched, then as it comes, and with NULL when it is over. */
    void (*on_file)(const char *name, void *data);
    download_progress_fn on_progress;
    void *data;
};

/* Whether a name or path holds any of the filters, in any case. True if there are none. */
bool remote_store_filters_pass(GStrv filters, const char *name);

struct remote_store_collections {
    const char *jit_ee_version;
    const struct target *target;
    GStrv filters;
};

/* Of the collections whose names pass the filters, fetches those that are not known to be here and
 * current. Returns the paths of all of them. It is an error if there are none. */
GStrv remote_store_fetch_collections(const struct remote_store *store,
                                     const struct remote_store_collections *wanted, GError **error);
/* The collections that are here and whose paths pass the filters. *complete is false if the store
 * may have others. */
GStrv remote_store_cached_collections(const struct remote_store *store,
                                      const struct remote_store_collections *wanted, bool *complete,
                                      GError **error);

/* The path of the rolling build's JIT of the first of `commits` that has one, here or in the
 * store; *skipped counts those before it. */
char *remote_store_fetch_jit(const struct remote_store *store, GStrv commits,
                             const char *build_type, const char *jit_name, unsigned *skipped,
                             GError **error);
/* Fetches this machine's SUPERPMI_DISASSEMBLER to `path`. */
bool remote_store_fetch_disassembler(const struct remote_store *store, const char *path,
                                     GError **error);

/* Makes a folder for downloads and locks it, so that two commands take turns. As files_lock(). */
int remote_store_lock(const char *folder, GError **error);

/* What a build calls the JIT that runs here and compiles for `target`. */
char *remote_store_jit_name(const struct target *target);
