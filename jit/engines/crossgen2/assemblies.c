#include "jit/engines/crossgen2/assemblies.h"

#include <fnmatch.h>

#include "base/files.h"
#include "jit/engines/crossgen2/references.h"
#include "jit/engines/common/release.h"
#include "coordinator/planning/toolchains.h"
#include "jit/model/binary.h"
#include "protocol/blobs/blobs.h"

#define ENGINE_START_MS 60
#define BYTES_PER_MS 400

static const char *const default_targets[] = {"linux-x64", "linux-arm64"};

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

/* With or without the extension. */
static bool glob_matches(const char *glob, const char *name)
{
    const char *extension = strrchr(name, '.');
    g_autofree char *stem = g_strndup(name, extension ? (size_t)(extension - name) : strlen(name));
    return fnmatch(glob, name, 0) == 0 || fnmatch(glob, stem, 0) == 0;
}

static bool is_wanted(const struct planning *planning, const char *name)
{
    GStrv globs = planning->request->assembly_globs;
    bool wanted = !globs || !*globs;
    for (; globs && *globs; globs++) {
        if (!glob_matches(*globs, name))
            continue;
        g_hash_table_add(planning->matched_globs, *globs);
        wanted = true;
    }
    return wanted;
}

/* Adds the file to `assemblies`, or says in *reason why it cannot be compiled. Nearly half of a
 * framework's assemblies are facades, which are not worth starting an engine for. */
static bool take_file(const struct planning *planning, const char *folder, const char *name,
                      GArray *assemblies, GError **reason, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!files_is_plain(path))
        return !error_input(reason, "it is not a file");
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, reason);
    if (!file || !binary_check_assembly(content, reason) || binary_is_facade(content))
        return true;
    struct assembly assembly = {.name = name, .bytes = content.length};
    if (!blobs_put(planning->blobs, content, BLOB_ZSTD, &assembly.content, error))
        return false;
    g_array_append_val(assemblies, assembly);
    return true;
}

static bool take_files(struct planning *planning, const struct plan_collection *collection,
                       GStrv names, GArray *assemblies, GError **error)
{
    g_autofree char *refusal = NULL;
    bool has_files = *names != NULL;
    bool has_wanted = false;
    for (; *names; names++) {
        if (!is_wanted(planning, *names))
            continue;
        has_wanted = true;
        g_autoptr(GError) reason = NULL;
        if (!take_file(planning, collection->path, *names, assemblies, &reason, error))
            return false;
        if (reason)
            plan_add_notice(planning->plan, NOTICE_SKIP, "%s in %s: %s", *names, collection->name,
                            reason->message);
        if (reason && !refusal)
            refusal = g_strdup_printf("%s: %s", *names, reason->message);
    }
    if (assemblies->len > 0)
        return true;
    if (refusal)
        return error_input(error, "%s holds nothing to compile (%s)", collection->name, refusal);
    if (has_wanted)
        return error_input(error, "%s holds no method to compile, only facades", collection->name);
    if (has_files)
        return error_input(error, "no assembly of %s matches --assembly", collection->name);
    return error_input(error, "%s holds no assemblies (*.dll or *.exe); name a folder that does",
                       collection->path);
}

/* Adds the collection, and returns the names of its files. */
static GStrv add_collection(struct planning *planning, const char *named, GError **error)
{
    g_autofree char *path = references_folder(planning, named, error);
    if (!path)
        return NULL;
    g_autofree char *name = release_is_named(named) ? g_strdup(named) : g_path_get_basename(path);
    if (files_is_plain(path)) {
        g_autofree char *folder = g_path_get_dirname(path);
        planning_add_collection(planning, name, named, folder);
        return g_strdupv((char *[]){name, NULL});
    }
    if (!files_is_folder(path)) {
        error_input(error, "there is no collection %s: no such file or folder", named);
        return NULL;
    }
    planning_add_collection(planning, name, named, path);
    g_auto(GStrv) all = files_list(path, error);
    if (!all) {
        error_blame_input(error);
        return NULL;
    }
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (GStrv each = all; *each; each++)
        if (is_assembly_name(*each))
            g_strv_builder_add(names, *each);
    return g_strv_builder_end(names);
}

static void add_shards(struct planning *planning, const struct plan_shard *model,
                       const GArray *assemblies)
{
    unsigned modes = planning->request->modes ? planning->request->modes : MODE_FULLOPTS;
    for (unsigned i = 0; i < assemblies->len; i++) {
        const struct assembly *assembly = &g_array_index(assemblies, struct assembly, i);
        for (unsigned mode = MODE_FULLOPTS; mode <= MODE_MINOPTS; mode <<= 1) {
            if (!(modes & mode))
                continue;
            struct plan_shard *shard = plan_add_shard(planning->plan);
            *shard = *model;
            shard->input.name = g_utf8_make_valid(assembly->name, -1);
            shard->input.content = assembly->content;
            shard->input.minopts = mode == MODE_MINOPTS;
            shard->cost_ms = ENGINE_START_MS + assembly->bytes / BYTES_PER_MS;
        }
    }
}

bool assemblies_plan(struct planning *planning, const char *named, GError **error)
{
    g_auto(GStrv) names = add_collection(planning, named, error);
    if (!names)
        return false;
    struct plan_shard model = {.collection = planning->plan->collections->len - 1};
    struct plan_collection *collection = planning->plan->collections->pdata[model.collection];
    g_autoptr(GArray) assemblies = g_array_new(FALSE, FALSE, sizeof(struct assembly));
    if (!take_files(planning, collection, names, assemblies, error))
        return false;

    const GPtrArray *chosen = planning->targets;
    for (unsigned i = 0; i < (chosen->len ? chosen->len : G_N_ELEMENTS(default_targets)); i++) {
        const struct target *target =
            chosen->len ? chosen->pdata[i] : target_find(default_targets[i], NULL);
        /* The references come second: the JITs' release may decide the framework. */
        if (!toolchains_get(planning, ENGINE_CROSSGEN2, target, model.toolchains, error) ||
            (i == 0 && !references_plan(planning, collection, &model.input.references, error)))
            return false;
        add_shards(planning, &model, assemblies);
    }
    return true;
}

bool assemblies_check_globs(const struct planning *planning, GError **error)
{
    for (GStrv glob = planning->request->assembly_globs; glob && *glob; glob++)
        if (!g_hash_table_contains(planning->matched_globs, *glob))
            return error_input(error, "--assembly '%s' matches no assembly", *glob);
    return true;
}
