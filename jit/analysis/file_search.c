#include "jit/analysis/file_search.h"

#include "base/files.h"

#define COMPRESSED_SUFFIX ".zst"

static struct analysis_file *add_file(struct analysis *analysis)
{
    struct analysis_file *file = g_new0(struct analysis_file, 1);
    FOR_EACH_SIDE (side)
        file->paths[side] = g_ptr_array_new_with_free_func(g_free);
    file->contexts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(analysis->files, file);
    return file;
}

static char *without_compression(const char *name)
{
    size_t suffix = g_str_has_suffix(name, COMPRESSED_SUFFIX) ? strlen(COMPRESSED_SUFFIX) : 0;
    return g_strndup(name, strlen(name) - suffix);
}

/* Adds paths relative to `root`. Links to folders are not followed, since they can loop. */
static bool walk(const struct analysis_spec *spec, const char *root, const char *below,
                 GPtrArray *found, GError **error)
{
    g_autofree char *folder = g_build_filename(root, below, NULL);
    g_auto(GStrv) names = files_list(folder, error);
    if (!names)
        return error_blame_input(error);
    for (char **name = names; *name; name++) {
        g_autofree char *plain = without_compression(*name);
        bool wanted = g_pattern_match_simple(spec->pattern, *name) ||
                      g_pattern_match_simple(spec->pattern, plain);
        g_autofree char *relative = g_build_filename(below, *name, NULL);
        g_autofree char *path = g_build_filename(root, relative, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (wanted)
                g_ptr_array_add(found, g_steal_pointer(&relative));
        } else if (spec->recursive && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                   !walk(spec, root, relative, found, error)) {
            return false;
        }
    }
    return true;
}

static GPtrArray *search_folder(const struct analysis_spec *spec, enum side side, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    if (!walk(spec, spec->paths[side], "", found, error))
        return NULL;
    if (found->len > 0)
        return g_steal_pointer(&found);
    error_input(error, "no listings were found: %s holds no file named %s; see %s--file-extension",
                spec->paths[side], spec->pattern, spec->recursive ? "" : "--recursive and ");
    return NULL;
}

static bool take_as_one(struct analysis_file *file, const struct analysis_spec *spec,
                        enum side side, GError **error)
{
    const char *path = spec->paths[side];
    g_autofree char *name = g_str_equal(path, "-") ? g_strdup("stdin") : g_path_get_basename(path);
    file->names[side] = g_utf8_make_valid(name, -1);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_ptr_array_add(file->paths[side], g_strdup(path));
        return true;
    }
    g_autoptr(GPtrArray) found = search_folder(spec, side, error);
    for (unsigned i = 0; found && i < found->len; i++)
        g_ptr_array_add(file->paths[side], g_build_filename(path, found->pdata[i], NULL));
    return found != NULL;
}

static bool take_by_name(struct analysis *analysis, GHashTable *by_name,
                         const struct analysis_spec *spec, enum side side, GError **error)
{
    g_autoptr(GPtrArray) found = search_folder(spec, side, error);
    for (unsigned i = 0; found && i < found->len; i++) {
        g_autofree char *name = without_compression(found->pdata[i]);
        struct analysis_file *file = g_hash_table_lookup(by_name, name);
        if (!file)
            g_hash_table_insert(by_name, g_strdup(name), file = add_file(analysis));
        if (file->names[side])
            return error_input(error, "%s holds both %s and %s" COMPRESSED_SUFFIX "; remove one",
                               spec->paths[side], name, name);
        file->names[side] = g_utf8_make_valid(name, -1);
        g_ptr_array_add(file->paths[side],
                        g_build_filename(spec->paths[side], found->pdata[i], NULL));
    }
    return found != NULL;
}

static int compare_names(const void *one, const void *other)
{
    return strverscmp(analysis_file_name(*(struct analysis_file *const *)one),
                      analysis_file_name(*(struct analysis_file *const *)other));
}

bool file_search(struct analysis *analysis, const struct analysis_spec *spec, GError **error)
{
    if (g_str_equal(spec->paths[SIDE_BASE], "-") && g_str_equal(spec->paths[SIDE_DIFF], "-"))
        return error_input(error, "only one side can come from standard input");
    analysis->by_file_name = !spec->concatenate &&
                             g_file_test(spec->paths[SIDE_BASE], G_FILE_TEST_IS_DIR) &&
                             g_file_test(spec->paths[SIDE_DIFF], G_FILE_TEST_IS_DIR);
    if (!analysis->by_file_name) {
        struct analysis_file *file = add_file(analysis);
        return take_as_one(file, spec, SIDE_BASE, error) &&
               take_as_one(file, spec, SIDE_DIFF, error);
    }
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH_SIDE (side)
        if (!take_by_name(analysis, by_name, spec, side, error))
            return false;
    g_ptr_array_sort(analysis->files, compare_names);
    return true;
}
