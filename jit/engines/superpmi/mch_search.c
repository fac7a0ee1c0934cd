#include "jit/engines/superpmi/mch_search.h"

#include <stdint.h>
#include <sys/stat.h>

#include "base/files.h"
#include "jit/engines/superpmi/mch.h"

struct search {
    GStrvBuilder *found;
    GHashTable *visited; /* folders, as "DEVICE INODE" */
    bool yields_to_assemblies;
    bool has_yielded;
};

static bool any_ends_with(GStrv names, const char *suffix)
{
    for (; *names; names++)
        if (g_str_has_suffix(*names, suffix))
            return true;
    return false;
}

static bool search_folder(struct search *search, const char *folder, GError **error)
{
    struct stat status;
    if (stat(folder, &status) != 0)
        return error_errno(error, "cannot read %s", folder);
    bool is_top = g_hash_table_size(search->visited) == 0;
    if (!g_hash_table_add(search->visited, g_strdup_printf("%ju %ju", (uintmax_t)status.st_dev,
                                                           (uintmax_t)status.st_ino)))
        return true;
    g_auto(GStrv) names = files_list(folder, error);
    if (!names)
        return false;
    if (is_top && any_ends_with(names, ".mch"))
        search->yields_to_assemblies = false;
    search->has_yielded = search->yields_to_assemblies && any_ends_with(names, ".dll");
    for (GStrv name = names; *name && !search->has_yielded; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (!files_is_folder(path)) {
            if (mch_is_named(*name))
                g_strv_builder_add(search->found, path);
        } else if (!search_folder(search, path, error)) {
            return false;
        }
    }
    return true;
}

static GStrv search_path(const char *path, bool yields_to_assemblies, GError **error)
{
    if (!files_is_folder(path))
        return g_strdupv((char *[]){mch_is_named(path) ? (char *)path : NULL, NULL});
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct search search = {found, visited, yields_to_assemblies, false};
    if (!search_folder(&search, path, error)) {
        error_blame_input(error);
        return NULL;
    }
    return search.has_yielded ? g_new0(char *, 1) : g_strv_builder_end(found);
}

GStrv mch_search(const char *path, GError **error)
{
    return search_path(path, false, error);
}

GStrv mch_search_unless_assemblies(const char *path, GError **error)
{
    return search_path(path, true, error);
}
