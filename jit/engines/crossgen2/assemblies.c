/* Plans a collection of assemblies: a piece for each assembly, target and mode. */
#include <fnmatch.h>

#include "base/files.h"
#include "jit/engines/common/assembly_file.h"
#include "jit/engines/common/assembly_tables.h"
#include "jit/engines/common/release.h"
#include "jit/engines/crossgen2/engine.h"
#include "jit/engines/crossgen2/references.h"
#include "jit/engines/crossgen2/subfolders.h"

/* For a guess at how long an assembly takes to compile. */
#define ENGINE_START_MS 60
#define BYTES_PER_MS 400

static const char *const default_targets[] = {"linux-x64", "linux-arm64"};

struct collection {
    struct collection_host *host;
    const char *name;
    char *folder;
    GStrv names;        /* of the files that may be assemblies */
    char *deeper;       /* what is left out in subfolders; NULL if nothing is */
    GArray *assemblies; /* of struct assembly: those to compile */
};

struct assembly {
    const char *name;
    struct digest content;
    uint64_t bytes;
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

/* Adds the file to the assemblies, or says in *reason why it cannot be compiled. Nearly half of a
 * framework's assemblies only forward types to others, and are not worth starting crossgen2 for. */
static bool take_file(struct collection *collection, const char *name, const char **reason,
                      GError **error)
{
    struct collection_host *host = collection->host;
    g_autofree char *path = g_build_filename(collection->folder, name, NULL);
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
    struct assembly assembly = {.name = name, .bytes = content.length};
    if (!host->store_file(host, path, &assembly.content, error))
        return false;
    g_array_append_val(collection->assemblies, assembly);
    return true;
}

static bool take_files(struct collection *collection, GError **error)
{
    GStrv names = collection->names;
    g_autofree char *refusal = NULL;
    bool has_files = *names != NULL;
    bool has_wanted = false;
    for (; *names; names++) {
        if (!is_wanted(collection->host, *names))
            continue;
        has_wanted = true;
        const char *reason = NULL;
        if (!take_file(collection, *names, &reason, error))
            return false;
        if (reason)
            collection_notice(collection->host, NOTICE_SKIP, "%s in %s: %s", *names,
                              collection->name, reason);
        if (reason && !refusal)
            refusal = g_strdup_printf("%s: %s", *names, reason);
    }
    if (collection->assemblies->len > 0)
        return true;
    if (collection->deeper && !refusal)
        return error_input(
            error,
            "%s holds nothing to compile itself, only %s; name each such folder as a "
            "collection",
            collection->name, collection->deeper);
    if (refusal)
        return error_input(error, "%s holds nothing to compile (%s)", collection->name, refusal);
    if (has_wanted)
        return error_input(error, "%s holds no method to compile, only assemblies without code",
                           collection->name);
    if (has_files)
        return error_input(error, "no assembly of %s matches --assembly", collection->name);
    return error_input(error, "%s holds no assemblies (*.dll or *.exe); name a folder that does",
                       collection->folder);
}

static bool open_collection(struct collection *collection, const char *named, GError **error)
{
    struct collection_host *host = collection->host;
    g_autofree char *path = references_folder(host, named, error);
    if (!path)
        return false;
    bool is_one_file = files_is_plain(path);
    if (!is_one_file && !files_is_folder(path))
        return error_input(error, "there is no collection %s: no such file or folder", named);
    g_autofree char *name = release_is_named(named) ? g_strdup(named) : g_path_get_basename(path);
    collection->folder = is_one_file ? g_path_get_dirname(path) : g_strdup(path);
    collection->name = host->add_collection(host, name, named, collection->folder);

    g_auto(GStrv) all = is_one_file ? g_strdupv((char *[]){name, NULL}) : files_list(path, error);
    if (!all)
        return error_blame_input(error);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (GStrv each = all; *each; each++)
        if (is_one_file || is_assembly_name(*each))
            g_strv_builder_add(names, *each);
    collection->names = g_strv_builder_end(names);

    collection->deeper = is_one_file ? NULL : subfolders_describe(host, path, would_be_wanted);
    if (collection->deeper)
        collection_notice(host, NOTICE_WARNING,
                          "The result for %s leaves out %s. To include a subfolder, name it as "
                          "another collection.",
                          collection->name, collection->deeper);
    return true;
}

static void add_pieces(const struct collection *collection, const struct digest *references)
{
    struct collection_host *host = collection->host;
    unsigned modes = host->modes ? host->modes : MODE_FULLOPTS;
    for (unsigned i = 0; i < collection->assemblies->len; i++) {
        const struct assembly *assembly =
            &g_array_index(collection->assemblies, struct assembly, i);
        g_autofree char *name = g_utf8_make_valid(assembly->name, -1);
        for (unsigned mode = MODE_FULLOPTS; mode <= MODE_MINOPTS; mode <<= 1) {
            struct shard_input input = {.name = name,
                                        .content = assembly->content,
                                        .references = *references,
                                        .minopts = mode == MODE_MINOPTS};
            if (modes & mode)
                host->add_piece(host, &input, ENGINE_START_MS + assembly->bytes / BYTES_PER_MS);
        }
    }
}

static bool plan_references(const struct collection *collection, struct digest *tree,
                            GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < collection->assemblies->len; i++)
        g_ptr_array_add(names,
                        (char *)g_array_index(collection->assemblies, struct assembly, i).name);
    return references_plan(collection->host, collection->name, collection->folder, names, tree,
                           error);
}

static bool plan_targets(const struct collection *collection, GError **error)
{
    struct collection_host *host = collection->host;
    const GPtrArray *chosen = host->targets;
    struct digest references;
    for (unsigned i = 0; i < (chosen->len ? chosen->len : G_N_ELEMENTS(default_targets)); i++) {
        const struct target *target =
            chosen->len ? chosen->pdata[i] : target_find(default_targets[i], error);
        /* The JITs must be found first, since their release may decide which framework to use. */
        if (!target || !host->use_target(host, target, error) ||
            (i == 0 && !plan_references(collection, &references, error)))
            return false;
        add_pieces(collection, &references);
    }
    return true;
}

/* `named` is an assembly, a folder or dotnet:N. */
bool crossgen2_cut(struct collection_host *host, const char *named, GError **error)
{
    g_autoptr(GArray) assemblies = g_array_new(FALSE, FALSE, sizeof(struct assembly));
    struct collection collection = {.host = host, .assemblies = assemblies};
    bool done = open_collection(&collection, named, error) && take_files(&collection, error) &&
                plan_targets(&collection, error);
    g_free(collection.folder);
    g_free(collection.deeper);
    g_strfreev(collection.names);
    return done;
}
