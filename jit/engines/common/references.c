#include "jit/engines/common/references.h"

#include "base/files.h"
#include "jit/engines/common/assembly_file.h"
#include "jit/engines/common/needs.h"
#include "jit/engines/common/release.h"

/* A JIT that was built from source has the version 42.42.42.42424, which names no release. */
#define SOURCE_BUILD_VERSION 42
#define NAMES_SHOWN 3

struct references {
    struct collection_host *host;
    const struct references_request *request;
    bool only_checks; /* the files that are added now serve to find what is missing, and no more */
    GHashTable *digests; /* by file name */
    GHashTable *paths;   /* by file name in lower case, as assemblies are looked up */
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
    if (!files_is_plain(path))
        return true;
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    if (!file)
        return error_blame_input(error);
    enum assembly_state state = assembly_file_state(content);
    if (state == ASSEMBLY_NATIVE)
        return true;
    g_autofree char *key = g_ascii_strdown(name, -1);
    if (!g_hash_table_contains(references->paths, key))
        g_hash_table_insert(references->paths, g_steal_pointer(&key), g_strdup(path));
    /* A damaged file is noted but not stored. It matters only if something needs it. */
    if (state != ASSEMBLY_SOUND || references->only_checks)
        return true;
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
    if (has_any && !references->only_checks)
        references->host->add_reference_folder(references->host, references->request->side, folder);
    return true;
}

/* The framework to use when the user names none. That is a side's own folder if it holds one, as a
 * Core_Root does; the base is tried first, since it is rebuilt less often. Otherwise it is the
 * latest release that one of the JITs comes from. NULL if the sides give no hint. */
static char *default_framework(const struct collection_host *host)
{
    FOR_EACH_SIDE (side) {
        g_autofree char *core_library =
            g_build_filename(host->side_names[side], CORE_LIBRARY_FILE, NULL);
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

static bool add_all(struct references *references, GError **error)
{
    struct collection_host *host = references->host;
    const char *collection = references->request->collection;
    if (!add_folder(references, references->request->folder, error))
        return false;
    for (GStrv named = host->references; named && *named; named++)
        if (!add_folder(references, *named, error))
            return false;
    if (g_hash_table_contains(references->digests, CORE_LIBRARY_FILE))
        return true;

    if (references->request->rules->brings_framework) {
        g_autofree char *own = g_path_get_dirname(host->programs[references->request->side]);
        references->only_checks = true;
        return add_folder(references, own, error);
    }

    g_autofree char *framework = default_framework(host);
    if (!framework)
        return error_input(error,
                           "%s needs a framework to be compiled against; add --reference dotnet:N, "
                           "or a folder that holds " CORE_LIBRARY_FILE,
                           collection);
    collection_notice(host, NOTICE_NOTE,
                      "%s is compiled against the framework of %s; --reference chooses another.",
                      host->diff_collection ? "Each build" : collection, framework);
    return add_folder(references, framework, error);
}

/* "A.dll, B.dll, C.dll and 2 more" */
static char *join_some(GStrv names)
{
    GString *text = g_string_new(NULL);
    unsigned count = g_strv_length(names);
    for (unsigned i = 0; i < MIN(count, NAMES_SHOWN); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", names[i]);
    if (count > NAMES_SHOWN)
        g_string_append_printf(text, " and %u more", count - NAMES_SHOWN);
    return g_string_free(text, FALSE);
}

/* Warns of each assembly that lacks something, and adds its line of REFERENCES_MISSING_FILE. */
static bool check_needs(const struct references *references, GString *lines, GError **error)
{
    const GPtrArray *compiled = references->request->compiled;
    struct collection_host *host = references->host;
    struct needs *needs = needs_new(references->paths);
    bool checked = true;
    for (unsigned i = 0; checked && i < compiled->len; i++) {
        g_autofree char *path =
            g_build_filename(references->request->folder, compiled->pdata[i], NULL);
        g_auto(GStrv) missing = needs_find_missing(needs, path, error);
        checked = missing != NULL;
        if (!missing || !*missing)
            continue;
        g_autofree char *name = g_utf8_make_valid(compiled->pdata[i], -1);
        g_autofree char *some = join_some(missing);
        g_string_append_printf(lines, "%s\t%s\n", name, some);
        host->count_incomplete_file(host);
        collection_notice(host, NOTICE_WARNING,
                          "%s in %s needs %s, which no reference supplies. The methods that depend "
                          "on that count as missed; --reference adds a folder of assemblies.",
                          name, references->request->collection, some);
    }
    needs_free(needs);
    return checked;
}

static bool add_missing_file(struct references *references, const GString *lines, GError **error)
{
    if (lines->len == 0)
        return true;
    struct digest *digest = g_new(struct digest, 1);
    g_hash_table_insert(references->digests, g_strdup(REFERENCES_MISSING_FILE), digest);
    return references->host->store(references->host, (struct text){lines->str, lines->len}, digest,
                                   error);
}

bool references_plan(struct collection_host *host, const struct references_request *request,
                     struct digest *tree, GError **error)
{
    g_autoptr(GHashTable) digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) missing = g_string_new(NULL);
    struct references references = {host, request, false, digests, paths};
    return add_all(&references, error) && check_needs(&references, missing, error) &&
           (!request->rules->add_files || request->rules->add_files(host, digests, error)) &&
           add_missing_file(&references, missing, error) &&
           host->store_tree(host, digests, tree, error);
}
