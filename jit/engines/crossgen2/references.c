#include "jit/engines/crossgen2/references.h"

#include "base/files.h"
#include "jit/engines/common/release.h"
#include "jit/engines/crossgen2/crossgen2.h"
#include "jit/model/binary.h"
#include "protocol/blobs/tree.h"

/* Builds from source call themselves 42.42.42.42424. */
#define SOURCE_BUILD_VERSION 42

struct references {
    struct planning *planning;
    struct tree *tree;
    GStrvBuilder *folders;
};

char *references_folder(const struct planning *planning, const char *name, GError **error)
{
    if (!release_is_named(name))
        return files_absolute(name);
    struct release release;
    release_obtain(&release, name, planning->state_folder, error);
    char *framework = g_steal_pointer(&release.framework);
    release_fini(&release);
    return framework;
}

static bool add_file(struct references *references, const char *folder, const char *name,
                     GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct text content;
    g_autoptr(GMappedFile) file = files_is_plain(path) ? files_map(path, &content, NULL) : NULL;
    if (!file || !binary_check_assembly(content, NULL))
        return true;
    return tree_add_file(references->tree, name, path, references->planning->blobs, NULL, error);
}

static bool add_folder(struct references *references, const char *named, GError **error)
{
    g_autofree char *folder = references_folder(references->planning, named, error);
    if (!folder)
        return false;
    g_auto(GStrv) names = files_list(folder, error);
    if (!names)
        return error_blame_input(error);
    bool has_any = false;
    for (GStrv name = names; *name; name++) {
        if (!g_str_has_suffix(*name, ".dll") || tree_has(references->tree, *name))
            continue;
        if (!add_file(references, folder, *name, error))
            return false;
        has_any = true;
    }
    /* crossgen2 refuses a pattern that matches nothing. */
    if (has_any)
        g_strv_builder_add(references->folders, folder);
    return true;
}

/* A side's Core_Root, the base's first because it changes less; else the latest release that a
 * JIT comes from. NULL if the sides give no hint. */
static char *default_framework(const struct planning *planning)
{
    FOR_EACH_SIDE (side) {
        const char *name = planning->request->sides[side].name;
        g_autofree char *core_library = g_build_filename(name, CROSSGEN2_CORE_LIBRARY, NULL);
        if (files_is_plain(core_library))
            return g_strdup(name);
    }
    guint64 latest = 0;
    for (unsigned i = 0; i < planning->plan->toolchains->len; i++) {
        const struct plan_toolchain *toolchain = planning->plan->toolchains->pdata[i];
        guint64 major =
            toolchain->jit_version ? g_ascii_strtoull(toolchain->jit_version, NULL, 10) : 0;
        if (major != SOURCE_BUILD_VERSION && toolchain->toolchain.engine == ENGINE_CROSSGEN2)
            latest = MAX(latest, major);
    }
    return latest ? g_strdup_printf("dotnet:%u", (unsigned)latest) : NULL;
}

static bool add_all(struct references *references, const struct plan_collection *collection,
                    GError **error)
{
    if (!add_folder(references, collection->path, error))
        return false;
    for (GStrv named = references->planning->request->references; named && *named; named++)
        if (!add_folder(references, *named, error))
            return false;
    if (tree_has(references->tree, CROSSGEN2_CORE_LIBRARY))
        return true;

    g_autofree char *framework = default_framework(references->planning);
    if (!framework)
        return error_input(error,
                           "%s needs a framework to be compiled against; add --reference dotnet:N, "
                           "or a folder that holds " CROSSGEN2_CORE_LIBRARY,
                           collection->name);
    plan_add_notice(references->planning->plan, NOTICE_NOTE,
                    "%s is compiled against the framework of %s; --reference chooses another.",
                    collection->name, framework);
    return add_folder(references, framework, error);
}

bool references_plan(struct planning *planning, struct plan_collection *collection,
                     struct digest *tree, GError **error)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    struct references references = {planning, tree_new(), folders};
    bool stored = add_all(&references, collection, error) &&
                  tree_store(references.tree, planning->blobs, tree, error);
    collection->reference_folders = g_strv_builder_end(folders);
    tree_free(references.tree);
    return stored;
}
