#include "jit/engines/crossgen2/references.h"

#include "base/files.h"
#include "jit/engines/common/assembly_file.h"
#include "jit/engines/common/release.h"
#include "jit/engines/crossgen2/crossgen2.h"

/* Builds from source call themselves 42.42.42.42424. */
#define SOURCE_BUILD_VERSION 42

struct references {
    struct collection_host *host;
    GHashTable *digests;  /* by file name */
    GHashTable *paths;    /* by file name in lower case, as assemblies are looked up */
    GHashTable *unusable; /* from a path to why it is no assembly */
};

char *references_folder(const struct collection_host *host, const char *name, GError **error)
{
    if (!release_is_named(name))
        return files_absolute(name);
    struct release release;
    char *framework = release_obtain(&release, name, host->state_folder, error)
                          ? g_steal_pointer(&release.framework)
                          : NULL;
    release_fini(&release);
    return framework;
}

static bool add_file(struct references *references, const char *folder, const char *name,
                     GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct text content = text_of("");
    g_autoptr(GMappedFile) file = NULL;
    if (files_is_plain(path) && !(file = files_map(path, &content, error)))
        return error_blame_input(error);
    enum assembly_state state = assembly_file_state(content);
    if (state == ASSEMBLY_NATIVE || files_is_folder(path))
        return true;
    g_autofree char *key = g_ascii_strdown(name, -1);
    if (!g_hash_table_contains(references->paths, key))
        g_hash_table_insert(references->paths, g_steal_pointer(&key), g_strdup(path));
    if (state != ASSEMBLY_SOUND) {
        g_hash_table_insert(references->unusable, g_strdup(path),
                            (char *)assembly_state_describe(state));
        return true;
    }
    struct digest *digest = g_new(struct digest, 1);
    g_hash_table_insert(references->digests, g_strdup(name), digest);
    return references->host->store_file(references->host, path, digest, error);
}

static bool add_folder(struct references *references, const char *named, GError **error)
{
    g_autofree char *folder = references_folder(references->host, named, error);
    if (!folder)
        return false;
    g_auto(GStrv) names = files_list(folder, error);
    if (!names)
        return error_blame_input(error);
    bool has_any = false;
    for (GStrv name = names; *name; name++) {
        if (!g_str_has_suffix(*name, ".dll") || g_hash_table_contains(references->digests, *name))
            continue;
        if (!add_file(references, folder, *name, error))
            return false;
        has_any = true;
    }
    /* crossgen2 refuses a pattern that matches nothing. */
    if (has_any)
        references->host->add_reference_folder(references->host, folder);
    return true;
}

/* A side's Core_Root, the base's first because it changes less; else the latest release that a
 * JIT comes from. NULL if the sides give no hint. */
static char *default_framework(const struct collection_host *host)
{
    FOR_EACH_SIDE (side) {
        g_autofree char *core_library =
            g_build_filename(host->side_names[side], CROSSGEN2_CORE_LIBRARY, NULL);
        if (files_is_plain(core_library))
            return g_strdup(host->side_names[side]);
    }
    guint64 latest = 0;
    for (unsigned i = 0; i < host->jit_versions->len; i++) {
        guint64 major = g_ascii_strtoull(host->jit_versions->pdata[i], NULL, 10);
        if (major != SOURCE_BUILD_VERSION)
            latest = MAX(latest, major);
    }
    return latest ? g_strdup_printf("dotnet:%u", (unsigned)latest) : NULL;
}

static bool add_all(struct references *references, const char *collection, const char *folder,
                    GError **error)
{
    struct collection_host *host = references->host;
    if (!add_folder(references, folder, error))
        return false;
    for (GStrv named = host->references; named && *named; named++)
        if (!add_folder(references, *named, error))
            return false;
    if (g_hash_table_contains(references->digests, CROSSGEN2_CORE_LIBRARY))
        return true;

    g_autofree char *framework = default_framework(host);
    if (!framework)
        return error_input(error,
                           "%s needs a framework to be compiled against; add --reference dotnet:N, "
                           "or a folder that holds " CROSSGEN2_CORE_LIBRARY,
                           collection);
    collection_notice(host, NOTICE_NOTE,
                      "%s is compiled against the framework of %s; --reference chooses another.",
                      collection, framework);
    return add_folder(references, framework, error);
}

/* Follows the references of the assembly at `path`, and theirs. */
static bool check_needs(const struct references *references, const char *path, GHashTable *seen,
                        GError **error)
{
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    if (!file)
        return error_blame_input(error);
    g_auto(GStrv) names = assembly_file_references(content);
    for (GStrv name = names; *name; name++) {
        g_autofree char *file_name = g_strconcat(*name, ".dll", NULL);
        g_autofree char *key = g_ascii_strdown(file_name, -1);
        char *needed = g_hash_table_lookup(references->paths, key);
        if (!needed || !g_hash_table_add(seen, needed))
            continue;
        const char *why = g_hash_table_lookup(references->unusable, needed);
        if (why)
            return error_input(error, "%s needs %s, but %s; replace that file", path, needed, why);
        if (!check_needs(references, needed, seen, error))
            return false;
    }
    return true;
}

static bool check_unusable(const struct references *references, const char *folder,
                           const GPtrArray *compiled, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; g_hash_table_size(references->unusable) > 0 && i < compiled->len; i++) {
        g_autofree char *path = g_build_filename(folder, compiled->pdata[i], NULL);
        if (!check_needs(references, path, seen, error))
            return false;
    }
    return true;
}

bool references_plan(struct collection_host *host, const char *collection, const char *folder,
                     const GPtrArray *compiled, struct digest *tree, GError **error)
{
    g_autoptr(GHashTable) digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) unusable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct references references = {host, digests, paths, unusable};
    return add_all(&references, collection, folder, error) &&
           check_unusable(&references, folder, compiled, error) &&
           host->store_tree(host, digests, tree, error);
}
