#include "jit/engines/coreclr/app_folder.h"

#include <sys/stat.h>

#include "base/files.h"

/* Other files of the tree, such as the driver, lack this. */
#define NAME_PREFIX "app-"
#define NAME_MAX_BYTES 255

struct walk {
    struct collection_host *host;
    const char *top;
    GPtrArray *paths; /* from the top; a folder's ends in a slash */
    uint64_t bytes;
};

static bool list_folder(struct walk *walk, const char *relative, GError **error)
{
    g_autofree char *folder = g_build_filename(walk->top, relative, NULL);
    g_auto(GStrv) names = files_list(folder, error);
    if (!names)
        return error_blame_input(error);
    for (GStrv name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        struct stat status;
        bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
        if (!is_file &&
            (**name == '.' || !files_is_folder(path) || g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
             g_str_equal(path, walk->host->state_folder)))
            continue;
        char *below = g_strconcat(relative, *name, is_file ? "" : "/", NULL);
        g_ptr_array_add(walk->paths, below);
        walk->bytes += is_file ? (uint64_t)status.st_size : 0;
        if (walk->paths->len > APP_FOLDER_MAX_FILES || walk->bytes > APP_FOLDER_MAX_BYTES)
            return error_input(error,
                               "a workload gets a copy of its folder, and %s has over %d files or "
                               "%d GB; give it a folder of its own",
                               walk->top, APP_FOLDER_MAX_FILES, (int)(APP_FOLDER_MAX_BYTES >> 30));
        if (!is_file && !list_folder(walk, below, error))
            return false;
    }
    return true;
}

bool app_folder_store(struct collection_host *host, const char *folder, GHashTable *files,
                      GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!list_folder(&(struct walk){host, folder, paths, 0}, "", error))
        return false;
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *path = g_build_filename(folder, paths->pdata[i], NULL);
        g_autofree char *escaped = g_uri_escape_string(paths->pdata[i], NULL, TRUE);
        char *name = g_strconcat(NAME_PREFIX, escaped, NULL);
        struct digest *digest = g_new(struct digest, 1);
        g_hash_table_insert(files, name, digest);
        if (strlen(name) > NAME_MAX_BYTES)
            return error_input(error, "%s lies too deep in the workload's folder; shorten its path",
                               path);
        if (!(g_str_has_suffix(path, "/") ? host->store(host, text_of(""), digest, error)
                                          : host->store_file(host, path, digest, error)))
            return false;
    }
    return true;
}

static bool stays_inside(const char *relative)
{
    g_auto(GStrv) parts = g_strsplit(relative, "/", -1);
    return !g_strv_contains((const char *const *)parts, "..");
}

static bool copy_file(const char *from, const char *to, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(to);
    if (!files_make_folder(folder, 0700, error) || g_str_has_suffix(to, "/"))
        return files_is_folder(folder);
    struct text content;
    g_autoptr(GMappedFile) file = files_map(from, &content, error);
    return file &&
           g_file_set_contents_full(to, content.length ? content.data : "", (gssize)content.length,
                                    G_FILE_SET_CONTENTS_NONE, 0700, error);
}

bool app_folder_copy(const char *flat, const char *copy, GError **error)
{
    g_auto(GStrv) names = files_list(flat, error);
    for (GStrv name = names; name && *name; name++) {
        if (!g_str_has_prefix(*name, NAME_PREFIX))
            continue;
        g_autofree char *relative = g_uri_unescape_string(*name + strlen(NAME_PREFIX), NULL);
        if (!relative || !stays_inside(relative))
            return error_input(error, "a workload's folder has the malformed entry '%s'", *name);
        g_autofree char *from = g_build_filename(flat, *name, NULL);
        g_autofree char *to = g_build_filename(copy, relative, NULL);
        if (!copy_file(from, to, error))
            return false;
    }
    return names != NULL;
}
