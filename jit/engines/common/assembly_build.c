#include "jit/engines/common/assembly_build.h"

#include <fnmatch.h>

#include "base/files.h"
#include "jit/engines/common/assembly_file.h"
#include "jit/engines/common/assembly_methods.h"
#include "jit/engines/common/references.h"
#include "jit/engines/common/release.h"
#include "jit/engines/common/subfolders.h"
#include "jit/model/method_filter.h"

struct method_search {
    struct method_filter *filter;
    bool is_found;
};

static bool is_assembly_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && (g_ascii_strcasecmp(extension, ".dll") == 0 ||
                         g_ascii_strcasecmp(extension, ".exe") == 0);
}

/* The pattern may match the name with or without its extension. */
static bool glob_matches(const char *glob, const char *name)
{
    const char *extension = strrchr(name, '.');
    g_autofree char *stem = g_strndup(name, extension ? (size_t)(extension - name) : strlen(name));
    return fnmatch(glob, name, 0) == 0 || fnmatch(glob, stem, 0) == 0;
}

static bool is_wanted(const struct collection_host *host, const char *name)
{
    GStrv globs = host->file_globs;
    bool wanted = !globs || !*globs;
    for (; globs && *globs; globs++) {
        if (!glob_matches(*globs, name))
            continue;
        g_hash_table_add(host->matched_globs, *globs);
        wanted = true;
    }
    return wanted;
}

/* Unlike is_wanted(), this does not count as a match for the pattern. */
static bool would_be_wanted(const struct collection_host *host, const char *name)
{
    bool wanted = !host->file_globs || !*host->file_globs;
    for (GStrv glob = host->file_globs; !wanted && *glob; glob++)
        wanted = glob_matches(*glob, name);
    return wanted && is_assembly_name(name);
}

static void try_method(const struct assembly_method *method, void *data)
{
    struct method_search *search = data;
    search->is_found = search->is_found || method_filter_keeps(search->filter, method->name);
}

static bool has_wanted_method(const struct collection_host *host, struct text assembly)
{
    g_autoptr(method_filter_handle) filter = method_filter_new(host->method_globs);
    struct method_search search = {filter, !filter};
    if (filter)
        assembly_methods_visit(assembly, try_method, &search);
    return search.is_found;
}

/* Adds the file to the assemblies, or says in *reason why it cannot be compiled. Nearly half of a
 * framework's assemblies only forward types to others, and are not worth starting an engine for. */
static bool take_file(struct assembly_build *build, const char *name, const char **reason,
                      GError **error)
{
    struct collection_host *host = build->host;
    g_autofree char *path = g_build_filename(build->folder, name, NULL);
    if (!files_is_plain(path)) {
        *reason = "it is not a file";
        if (!files_is_folder(path))
            host->count_damaged_file(host);
        return true;
    }
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, error);
    if (!file)
        return error_blame_input(error);
    enum assembly_state state = assembly_file_state(content);
    if (state == ASSEMBLY_DAMAGED)
        host->count_damaged_file(host);
    if (state != ASSEMBLY_SOUND)
        *reason = assembly_state_describe(state);
    if (state != ASSEMBLY_SOUND || assembly_is_facade(content))
        return true;
    struct assembly assembly = {.name = name,
                                .bytes = content.length,
                                .has_wanted_method = has_wanted_method(host, content)};
    if (!host->store_file(host, path, &assembly.content, error))
        return false;
    g_array_append_val(build->assemblies, assembly);
    return true;
}

bool assembly_build_take_files(struct assembly_build *build, const char *label, GError **error)
{
    g_autofree char *deeper =
        build->is_one_file ? NULL
                           : subfolders_describe(build->host, build->folder, would_be_wanted);
    if (deeper)
        collection_notice(build->host, NOTICE_WARNING,
                          "The result for %s leaves out %s. To include a subfolder, name it as "
                          "another collection.",
                          label, deeper);
    g_autofree char *refusal = NULL;
    bool has_wanted = false;
    for (GStrv name = build->names; *name; name++) {
        if (!is_wanted(build->host, *name))
            continue;
        has_wanted = true;
        const char *reason = NULL;
        if (!take_file(build, *name, &reason, error))
            return false;
        if (reason)
            collection_notice(build->host, NOTICE_SKIP, "%s in %s: %s", *name, label, reason);
        if (reason && !refusal)
            refusal = g_strdup_printf("%s: %s", *name, reason);
    }
    if (build->assemblies->len > 0)
        return true;
    if (deeper && !refusal)
        return error_input(
            error,
            "%s holds nothing to compile itself, only %s; name each such folder as a "
            "collection",
            label, deeper);
    if (refusal)
        return error_input(error, "%s holds nothing to compile (%s)", label, refusal);
    if (has_wanted)
        return error_input(error, "%s holds no method to compile, only assemblies without code",
                           label);
    if (*build->names)
        return error_input(error, "no assembly of %s matches --assembly", label);
    return error_input(error, "%s holds no assemblies (*.dll or *.exe); name a folder that does",
                       build->folder);
}

bool assembly_build_open(struct assembly_build *build, struct collection_host *host,
                         const char *named, GError **error)
{
    *build = (struct assembly_build){
        .host = host, .assemblies = g_array_new(FALSE, FALSE, sizeof(struct assembly))};
    g_autofree char *path = references_folder(host, named, error);
    if (!path)
        return false;
    build->is_one_file = files_is_plain(path);
    if (!build->is_one_file && !files_is_folder(path))
        return error_input(error, "there is no collection %s: no such file or folder", named);
    build->name = release_is_named(named) ? g_strdup(named) : g_path_get_basename(path);
    build->folder = build->is_one_file ? g_path_get_dirname(path) : g_strdup(path);

    g_auto(GStrv) all =
        build->is_one_file ? g_strdupv((char *[]){build->name, NULL}) : files_list(path, error);
    if (!all)
        return error_blame_input(error);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (GStrv each = all; *each; each++)
        if (build->is_one_file || is_assembly_name(*each))
            g_strv_builder_add(names, *each);
    build->names = g_strv_builder_end(names);
    return true;
}

void assembly_build_fini(struct assembly_build *build)
{
    g_free(build->name);
    g_free(build->folder);
    g_strfreev(build->names);
    g_clear_pointer(&build->assemblies, g_array_unref);
}
