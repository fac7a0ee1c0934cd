/* The collections and baseline JITs that the .NET JIT team publishes. They are kept in the
 * folders that superpmi.py uses, so either program finds what the other fetched. */
#pragma once

#include "cli/superpmi/downloads/download.h"
#include "jit/model/target.h"

#define PUBLISHED_DEFAULT_STORE "https://clrjit2.blob.core.windows.net"

struct published {
    const char *store; /* its address; NULL for $JITFARM_SPMI_STORE, or else the default */
    const char *spmi_location;
    bool force; /* fetch again what is here already */
    /* Called before a file is fetched, then as it comes, and with NULL when it is over. */
    void (*on_file)(const char *name, void *data);
    download_progress_fn on_progress;
    void *data;
};

/* A collection passes if its name holds any of the filters, in any case, or there are none. */
bool published_filters_pass(GStrv filters, const char *name);

struct published_collections {
    const char *jit_ee_version;
    const struct target *target;
    GStrv filters;
};

/* Fetches those that are missing or have been uploaded anew, and returns the paths of all. It is
 * an error if there are none. */
GStrv published_fetch_collections(const struct published *published,
                                  const struct published_collections *wanted, GError **error);
/* The paths of those that are here. *complete is false if a fetch left others out. */
GStrv published_cached_collections(const struct published *published,
                                   const struct published_collections *wanted, bool *complete);

/* The path of the rolling build's JIT of the first of `commits` that has one, here or in the
 * store; *skipped counts those before it. */
char *published_fetch_jit(const struct published *published, GStrv commits, const char *build_type,
                          const char *jit_name, unsigned *skipped, GError **error);
/* What a build calls the JIT that runs here and compiles for `target`. */
char *published_jit_name(const struct target *target);
