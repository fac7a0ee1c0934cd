#include "cli/superpmi/asmdiffs/collections.h"

#include <stdio.h>

#include "base/files.h"
#include "cli/superpmi/downloads/private_store.h"
#include "jit/engines/superpmi/mch_search.h"

GStrv collections_named(const struct asmdiffs_flags *flags, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (GStrv named = flags->mch_files; *named; named++) {
        g_auto(GStrv) paths = mch_search(*named, error);
        if (!paths)
            return NULL;
        if (!*paths) {
            error_input(error,
                        "-mch_files: %s is not an .mch or .mc file, or a folder that holds one",
                        *named);
            return NULL;
        }
        for (GStrv path = paths; *path; path++) {
            g_autofree char *absolute = files_absolute(*path);
            if (remote_store_filters_pass(flags->filters, absolute))
                g_strv_builder_add(builder, *path);
        }
    }
    g_auto(GStrv) collections = g_strv_builder_end(builder);
    if (*collections)
        return g_steal_pointer(&collections);
    error_input(error, "none of -mch_files passes -filter");
    return NULL;
}

static GStrv private_collections(const struct asmdiffs_flags *flags, const char *spmi_location,
                                 const struct remote_store_collections *wanted, GError **error)
{
    const char *variable = g_getenv("SUPERPMI_PRIVATE_STORE");
    g_auto(GStrv) stores = flags->private_stores ? g_strdupv(flags->private_stores)
                                                 : g_strsplit(variable ? variable : "", ";", -1);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (GStrv store = stores; *store; store++)
        if (**store && !private_store_add_collections(*store, wanted, spmi_location, paths, error))
            return NULL;
    return g_strv_builder_end(paths);
}

/* The store is asked only when some may be missing here, so that a second run needs no network.
 * If it fails, there may still be collections to go on with. */
static GStrv published_collections(const struct remote_store *store,
                                   const struct remote_store_collections *wanted, bool has_private,
                                   GError **error)
{
    bool complete;
    g_auto(GStrv) cached = remote_store_cached_collections(store, wanted, &complete, error);
    if (!cached || ((*cached || has_private) && complete && !store->force))
        return g_steal_pointer(&cached);
    g_autoptr(GError) cause = NULL;
    g_auto(GStrv) fetched = remote_store_fetch_collections(store, wanted, &cause);
    if (fetched)
        return remote_store_cached_collections(store, wanted, &complete, error);
    if ((!*cached && !has_private) || store->force) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    fprintf(stderr, "Warning: using only %s: %s\n",
            !*cached      ? "the private collections"
            : has_private ? "the private collections and those fetched earlier"
                          : "the collections fetched earlier",
            cause->message);
    return g_steal_pointer(&cached);
}

GStrv collections_stored(const struct asmdiffs_flags *flags, const struct remote_store *store,
                         const struct remote_store_collections *wanted, GError **error)
{
    struct remote_store forced = *store;
    forced.force = flags->force_download;
    g_auto(GStrv) own = private_collections(flags, store->spmi_location, wanted, error);
    g_auto(GStrv) published = own ? published_collections(&forced, wanted, *own, error) : NULL;
    if (!published)
        return NULL;
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_strv_builder_addv(paths, (const char **)published);
    g_strv_builder_addv(paths, (const char **)own);
    return g_strv_builder_end(paths);
}
