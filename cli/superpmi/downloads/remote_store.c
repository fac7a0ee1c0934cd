#include "cli/superpmi/downloads/remote_store.h"

#include <unistd.h>

#include "base/files.h"
#include "cli/superpmi/downloads/catalogue.h"
#include "cli/superpmi/downloads/unzip.h"
#include "jit/engines/superpmi/mch_search.h"
#include "jit/engines/superpmi/superpmi.h"
#include "protocol/blobs/tree.h"

/* Marks a folder that may lack some of the store's collections. */
#define PARTIAL_MARK ".partial"
#define COMMIT_DIGITS 40

static struct http_client *connect_to(const struct remote_store *store, GError **error)
{
    const char *url = store->url ? store->url : g_getenv("JITFARM_SPMI_STORE");
    struct http_client_config config = {.base_url = url ? url : REMOTE_STORE_DEFAULT_URL};
    g_autofree char *host = http_url_host(config.base_url, error);
    return host ? http_client_new(&config) : NULL;
}

bool remote_store_filters_pass(GStrv filters, const char *name)
{
    for (GStrv filter = filters; filter && *filter; filter++)
        if (strcasestr(name, *filter))
            return true;
    return !filters || !*filters;
}

static bool fetch_file(const struct remote_store *store, struct http_client *client,
                       struct download *download, GError **error)
{
    g_autofree char *name = g_path_get_basename(download->path);
    download->on_progress = store->on_progress;
    download->data = store->data;
    store->on_file(name, store->data);
    bool done = download_file(client, download, error);
    store->on_file(NULL, store->data);
    if (!done)
        g_prefix_error(error, "cannot fetch %s: ", name);
    return done;
}

int remote_store_lock(const char *folder, GError **error)
{
    if (files_make_folder(folder, 0777, error))
        return files_lock(folder, error);
    error_blame_input(error);
    return -1;
}

static char *collection_folder(const struct remote_store *store,
                               const struct remote_store_collections *wanted)
{
    g_autofree char *version = g_ascii_strdown(wanted->jit_ee_version, -1);
    g_autofree char *name =
        g_strjoin(".", version, wanted->target->os, wanted->target->arch_name, NULL);
    return g_build_filename(store->spmi_location, "mch", name, NULL);
}

struct fetch {
    const struct remote_store *store;
    struct http_client *client;
    const char *remote_folder;
    const char *folder;
};

static bool fetch_archive(const struct fetch *fetch, const struct catalogue_entry *entry,
                          const char *path, GError **error)
{
    if (!fetch->store->force && unzip_is_current(path, entry->tag))
        return true;
    g_autofree char *escaped = g_uri_escape_string(entry->name, NULL, false);
    g_autofree char *address = g_strconcat("/superpmi/", fetch->remote_folder, escaped, NULL);
    g_autofree char *archive = g_build_filename(fetch->folder, entry->name, NULL);
    struct download download = {.address = address, .path = archive};
    if (!fetch_file(fetch->store, fetch->client, &download, error))
        return false;
    bool unpacked = unzip_single(archive, path, entry->tag, error);
    files_discard(archive);
    if (!unpacked)
        g_prefix_error(error, "%s: ", entry->name);
    return unpacked;
}

static GStrv fetch_entries(const struct fetch *fetch, const GPtrArray *entries, GStrv filters,
                           GError **error)
{
    g_autofree char *mark = g_build_filename(fetch->folder, PARTIAL_MARK, NULL);
    if (!files_write(mark, text_of(""), error))
        return NULL;
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    bool complete = true;
    for (unsigned i = 0; i < entries->len; i++) {
        const struct catalogue_entry *entry = entries->pdata[i];
        bool is_collection = g_str_has_suffix(entry->name, ".mch" UNZIP_SUFFIX);
        if (!is_collection && !g_str_has_suffix(entry->name, ".mct" UNZIP_SUFFIX))
            continue;
        g_autofree char *name = g_strndup(entry->name, strlen(entry->name) - strlen(UNZIP_SUFFIX));
        g_autofree char *path = g_build_filename(fetch->folder, name, NULL);
        if (!remote_store_filters_pass(filters, name))
            complete &= files_is_plain(path);
        else if (!fetch_archive(fetch, entry, path, error))
            return NULL;
        else if (is_collection)
            g_strv_builder_add(paths, path);
    }
    return !complete || files_remove(mark, error) ? g_strv_builder_end(paths) : NULL;
}

static GStrv fetch_folder(struct fetch *fetch, const struct remote_store_collections *wanted,
                          GError **error)
{
    g_autoptr(GPtrArray) entries =
        catalogue_list(fetch->client, "superpmi", fetch->remote_folder, error);
    if (!entries)
        return NULL;
    if (entries->len == 0) {
        error_input(error,
                    "the store has no collections for %s and JIT-EE version %s; after a change of "
                    "the version, it takes some hours until they are published",
                    wanted->target->name, wanted->jit_ee_version);
        return NULL;
    }
    int lock = remote_store_lock(fetch->folder, error);
    if (lock < 0)
        return NULL;
    g_auto(GStrv) paths = fetch_entries(fetch, entries, wanted->filters, error);
    close(lock);
    if (paths && !*paths)
        error_input(error, "no published collection for %s passes the filter",
                    wanted->target->name);
    return paths && *paths ? g_steal_pointer(&paths) : NULL;
}

GStrv remote_store_fetch_collections(const struct remote_store *store,
                                     const struct remote_store_collections *wanted, GError **error)
{
    if (!g_uuid_string_is_valid(wanted->jit_ee_version)) {
        error_input(error,
                    "the JIT-EE version '%s' is not a GUID like the one in "
                    "src/coreclr/inc/jiteeversionguid.h",
                    wanted->jit_ee_version);
        return NULL;
    }
    g_autofree char *version = g_ascii_strdown(wanted->jit_ee_version, -1);
    g_autofree char *remote = g_strdup_printf("collections/%s/%s/%s/", version, wanted->target->os,
                                              wanted->target->arch_name);
    g_autofree char *folder = collection_folder(store, wanted);
    struct fetch fetch = {store, connect_to(store, error), remote, folder};
    GStrv paths = fetch.client ? fetch_folder(&fetch, wanted, error) : NULL;
    http_client_free(fetch.client);
    return paths;
}

GStrv remote_store_cached_collections(const struct remote_store *store,
                                      const struct remote_store_collections *wanted, bool *complete,
                                      GError **error)
{
    g_autofree char *folder = collection_folder(store, wanted);
    g_autofree char *mark = g_build_filename(folder, PARTIAL_MARK, NULL);
    g_auto(GStrv) found = mch_search(folder, error);
    if (!found)
        return NULL;
    *complete = *found && !files_is_plain(mark);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (GStrv path = found; *path; path++)
        if (remote_store_filters_pass(wanted->filters, *path))
            g_strv_builder_add(paths, *path);
    return g_strv_builder_end(paths);
}

/* NULL without an error if that commit was not built. */
static char *fetch_build(const struct remote_store *store, struct http_client *client,
                         const char *commit, const char *build_type, const char *jit_name,
                         GError **error)
{
    const struct target *host = target_host();
    g_autofree char *name = g_strjoin(".", commit, host->os, host->arch_name, build_type, NULL);
    g_autofree char *folder = g_build_filename(store->spmi_location, "basejit", name, NULL);
    g_autofree char *path = g_build_filename(folder, jit_name, NULL);
    if (!store->force && files_is_plain(path))
        return g_steal_pointer(&path);

    g_autofree char *escaped = g_uri_escape_string(jit_name, NULL, false);
    g_autofree char *address = g_strjoin("/", "/jitrollingbuild/builds", commit, host->os,
                                         host->arch_name, build_type, escaped, NULL);
    int lock = remote_store_lock(folder, error);
    if (lock < 0)
        return NULL;
    struct download download = {.address = address, .path = path};
    bool done = fetch_file(store, client, &download, error);
    close(lock);
    if (download.missing) {
        g_clear_error(error);
        (void)rmdir(folder); /* it stays if it holds another of this commit's JITs */
    }
    return done ? g_steal_pointer(&path) : NULL;
}

char *remote_store_fetch_jit(const struct remote_store *store, GStrv commits,
                             const char *build_type, const char *jit_name, unsigned *skipped,
                             GError **error)
{
    if (!tree_name_is_valid(jit_name)) {
        error_input(error, "'%s' is not the name of a JIT's file", jit_name);
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    struct http_client *client = connect_to(store, &cause);
    char *path = NULL;
    for (*skipped = 0; !cause && commits[*skipped]; ++*skipped) {
        g_autofree char *commit = g_ascii_strdown(commits[*skipped], -1);
        if (strlen(commit) != COMMIT_DIGITS || commit[strspn(commit, "0123456789abcdef")])
            error_input(&cause, "give the commit '%s' as its %d hex digits", commit, COMMIT_DIGITS);
        else if ((path = fetch_build(store, client, commit, build_type, jit_name, &cause)))
            break;
    }
    http_client_free(client);
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (!path)
        error_input(error,
                    "the rolling build has no %s %s for commit %s%s; it builds only commits "
                    "of main that change the JIT",
                    build_type, jit_name, commits[0], commits[1] ? " or the ones before it" : "");
    return path;
}

bool remote_store_fetch_disassembler(const struct remote_store *store, const char *path,
                                     GError **error)
{
    g_autofree char *address = g_strconcat("/superpmi/libcoredistools/", target_host()->name,
                                           "/" SUPERPMI_DISASSEMBLER, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    int lock = remote_store_lock(folder, error);
    if (lock < 0)
        return false;
    struct http_client *client = connect_to(store, error);
    bool done = client && fetch_file(store, client,
                                     &(struct download){.address = address, .path = path}, error);
    http_client_free(client);
    close(lock);
    return done;
}

char *remote_store_jit_name(const struct target *target)
{
    return target == target_host() ? g_strdup("libclrjit.so") : target_jit_name(target);
}
