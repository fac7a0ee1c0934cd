#include "cli/superpmi/downloads/remote_store.h"

#include <unistd.h>

#include "base/files.h"
#include "cli/superpmi/downloads/catalogue.h"
#include "cli/superpmi/downloads/unzip.h"
#include "protocol/blobs/tree.h"

#define ARCHIVE_SUFFIX ".zip"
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

/* Two commands that want the same files take turns. */
static int lock_folder(const char *folder, GError **error)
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

/* A file that superpmi.py fetched has no tag, and is trusted as superpmi.py trusts it. */
static bool is_current(const char *path, const char *tag_path, const char *tag)
{
    g_autofree char *saved = NULL;
    return files_is_plain(path) &&
           (!tag || !g_file_get_contents(tag_path, &saved, NULL, NULL) || g_str_equal(saved, tag));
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
    g_autofree char *tag_path = g_strconcat(path, ".etag", NULL);
    if (!fetch->store->force && is_current(path, tag_path, entry->tag))
        return true;
    g_autofree char *escaped = g_uri_escape_string(entry->name, NULL, false);
    g_autofree char *address = g_strconcat("/superpmi/", fetch->remote_folder, escaped, NULL);
    g_autofree char *archive = g_build_filename(fetch->folder, entry->name, NULL);
    struct download download = {.address = address, .path = archive};
    if (!fetch_file(fetch->store, fetch->client, &download, error))
        return false;
    bool unpacked = unzip_single(archive, path, error);
    unlink(archive);
    if (!unpacked)
        g_prefix_error(error, "%s: ", entry->name);
    return unpacked && (!entry->tag || files_write(tag_path, text_of(entry->tag), error));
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
        bool is_collection = g_str_has_suffix(entry->name, ".mch" ARCHIVE_SUFFIX);
        if (!is_collection && !g_str_has_suffix(entry->name, ".mct" ARCHIVE_SUFFIX))
            continue;
        g_autofree char *name =
            g_strndup(entry->name, strlen(entry->name) - strlen(ARCHIVE_SUFFIX));
        g_autofree char *path = g_build_filename(fetch->folder, name, NULL);
        if (!remote_store_filters_pass(filters, name))
            complete &= files_is_plain(path);
        else if (!fetch_archive(fetch, entry, path, error))
            return NULL;
        else if (is_collection)
            g_strv_builder_add(paths, path);
    }
    if (complete)
        unlink(mark);
    return g_strv_builder_end(paths);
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
    int lock = lock_folder(fetch->folder, error);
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
                                      const struct remote_store_collections *wanted, bool *complete)
{
    g_autofree char *folder = collection_folder(store, wanted);
    g_auto(GStrv) names = files_list(folder, NULL);
    *complete = names && !g_strv_contains((const char *const *)names, PARTIAL_MARK);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (g_str_has_suffix(*name, ".mch") && remote_store_filters_pass(wanted->filters, *name))
            g_strv_builder_add(paths, path);
    }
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
    int lock = lock_folder(folder, error);
    if (lock < 0)
        return NULL;
    struct download download = {.address = address, .path = path};
    bool done = fetch_file(store, client, &download, error);
    close(lock);
    if (download.missing) {
        g_clear_error(error);
        rmdir(folder);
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

char *remote_store_jit_name(const struct target *target)
{
    return target == target_host() ? g_strdup("libclrjit.so") : target_jit_name(target);
}
