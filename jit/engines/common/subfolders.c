#include "jit/engines/common/subfolders.h"

#include "base/files.h"
#include "jit/engines/common/assembly_file.h"
#include "jit/engines/common/assembly_tables.h"

#define NAMES_SHOWN 3

struct search {
    struct collection_host *host;
    const char *top;
    subfolders_wants_fn wants;
    unsigned count;
    GString *examples;
};

static bool is_same_path(const char *absolute, const char *named)
{
    g_autofree char *other = files_absolute(named);
    return g_str_equal(absolute, other);
}

static bool is_a_collection(const struct collection_host *host, const char *path)
{
    for (GStrv named = host->collections; named && *named; named++)
        if (is_same_path(path, *named))
            return true;
    return false;
}

/* A file that cannot be read may hold code, so it counts. */
static bool may_hold_code(const char *path)
{
    struct text content;
    g_autoptr(GMappedFile) file = files_map(path, &content, ERROR_NOT_NEEDED);
    if (!file)
        return true;
    enum assembly_state state = assembly_file_state(content);
    return state == ASSEMBLY_DAMAGED || (state == ASSEMBLY_SOUND && !assembly_is_facade(content));
}

static void add_assembly(struct search *search, const char *relative)
{
    if (search->count++ < NAMES_SHOWN)
        g_string_append_printf(search->examples, "%s%s", search->count > 1 ? ", " : "", relative);
}

/* `relative` is the folder's path from the top, which is itself "". */
static void search_folder(struct search *search, const char *relative)
{
    g_autofree char *folder = g_build_filename(search->top, relative, NULL);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) names = files_list(folder, &error);
    if (!names) {
        collection_notice(search->host, NOTICE_SKIP, "a subfolder that may hold assemblies: %s",
                          error->message);
        return;
    }
    bool is_compiled = !*relative || is_a_collection(search->host, folder);
    for (GStrv name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *below = g_build_filename(relative, *name, NULL);
        if (files_is_folder(path)) {
            if (**name != '.' && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                !is_same_path(path, search->host->state_folder))
                search_folder(search, below);
        } else if (!is_compiled && search->wants(search->host, *name) && files_is_plain(path) &&
                   !is_a_collection(search->host, path) && may_hold_code(path)) {
            add_assembly(search, below);
        }
    }
}

char *subfolders_describe(struct collection_host *host, const char *folder,
                          subfolders_wants_fn wants)
{
    g_autoptr(GString) examples = g_string_new(NULL);
    struct search search = {host, folder, wants, 0, examples};
    search_folder(&search, "");
    if (search.count == 0)
        return NULL;
    if (search.count > NAMES_SHOWN)
        g_string_append_printf(examples, " and %u more", search.count - NAMES_SHOWN);
    g_autofree char *valid = g_utf8_make_valid(examples->str, -1);
    return g_strdup_printf(
        "%u %s (%s)", search.count,
        search.count == 1 ? "assembly in a subfolder" : "assemblies in subfolders", valid);
}
